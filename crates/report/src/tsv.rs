//! Tables as TSV.

use std::io::{self, Write};

use ratiomics_analysis::dataset::text::could_be_formula;
use ratiomics_analysis::{Cells, Table};

/// Writes a table with its header. Numbers read back exactly, a missing one is `NA`, and text that a
/// spreadsheet might run gets a leading apostrophe.
pub fn write_tsv(table: &Table, sink: &mut dyn Write) -> io::Result<()> {
    let mut tsv =
        csv::WriterBuilder::new().delimiter(b'\t').buffer_capacity(1 << 16).from_writer(sink);
    write_rows(table, &mut tsv).map_err(into_io)?;
    tsv.flush()
}

fn write_rows(table: &Table, tsv: &mut csv::Writer<&mut dyn Write>) -> csv::Result<()> {
    table.columns.iter().try_for_each(|column| write_text(tsv, &column.name))?;
    tsv.write_record(None::<&str>)?;
    let mut digits = ryu::Buffer::new();
    for row in 0..table.row_count {
        for column in &table.columns {
            match &column.cells {
                Cells::Text(cell) => write_text(tsv, &cell(row)),
                Cells::Integer(cell) => tsv.write_field(cell(row).to_string()),
                Cells::Number(cell) => {
                    let text = cell(row).map_or("NA", |number| digits.format(number));
                    tsv.write_field(text.strip_suffix(".0").unwrap_or(text))
                }
            }?;
        }
        tsv.write_record(None::<&str>)?;
    }
    Ok(())
}

fn write_text(tsv: &mut csv::Writer<&mut dyn Write>, text: &str) -> csv::Result<()> {
    // Quotation marks would not keep a spreadsheet from running it.
    match could_be_formula(text) && text.parse::<f64>().is_err() {
        true => tsv.write_field(format!("'{text}")),
        false => tsv.write_field(text),
    }
}

/// Keeps the kind of an I/O error, by which a closed pipe is recognised.
fn into_io(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(inner) => io::Error::new(inner.kind(), error),
        _ => error.into(),
    }
}
