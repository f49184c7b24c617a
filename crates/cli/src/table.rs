//! Tables as TSV.

use std::io::{self, Write};

use ratiomics_core::Matrix;
use ratiomics_io::could_be_formula;

/// One cell of a table.
pub enum Cell<'a> {
    Text(&'a str),
    Number(f64),
}

impl From<Option<f64>> for Cell<'_> {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Text("NA"), Self::Number)
    }
}

/// Writes rows of TSV, quoting text where it needs it.
pub struct Tsv<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Tsv<'a> {
    /// Writes the header, lets `rows` write the rest, and flushes.
    pub fn write(
        sink: &'a mut dyn Write,
        header: impl IntoIterator<Item: AsRef<str>>,
        rows: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut tsv = Self(csv::WriterBuilder::new().delimiter(b'\t').from_writer(sink));
        let header = Vec::from_iter(header);
        tsv.row(header.iter().map(|name| Cell::Text(name.as_ref())))?;
        rows(&mut tsv)?;
        tsv.0.flush()
    }

    pub fn row<'b>(&mut self, cells: impl IntoIterator<Item = Cell<'b>>) -> io::Result<()> {
        for cell in cells {
            match cell {
                // Quotation marks would not keep a spreadsheet from running it.
                Cell::Text(text) if could_be_formula(text) && text.parse::<f64>().is_err() => {
                    self.0.write_field(format!("'{text}"))
                }
                Cell::Text(text) => self.0.write_field(text),
                // The shortest text that reads back as the same number.
                Cell::Number(number) => {
                    let mut buffer = ryu::Buffer::new();
                    let text = buffer.format(number);
                    self.0.write_field(text.strip_suffix(".0").unwrap_or(text))
                }
            }
            .map_err(into_io)?;
        }
        self.0.write_record(None::<&str>).map_err(into_io)
    }
}

/// Writes `values` with a name for each row and column.
pub fn write_matrix(
    sink: &mut dyn Write,
    corner: &str,
    rows: &[String],
    columns: &[String],
    values: &Matrix,
) -> io::Result<()> {
    Tsv::write(sink, [corner].into_iter().chain(columns.iter().map(String::as_str)), |tsv| {
        rows.iter().zip(values.rows()).try_for_each(|(name, values)| {
            tsv.row([Cell::Text(name)].into_iter().chain(values.iter().copied().map(Cell::Number)))
        })
    })
}

/// Keeps the kind of an I/O error, by which a closed pipe is recognised.
fn into_io(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(inner) => io::Error::new(inner.kind(), error),
        _ => error.into(),
    }
}
