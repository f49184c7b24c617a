//! One sheet of an .xlsx workbook, as rows of text.

use std::collections::BTreeMap;
use std::path::Path;

use calamine::{DataRef, Reader, SheetVisible, Xlsx, XlsxError, open_workbook};

use crate::text::Row;
use crate::{Part, Problem};

/// The filled cells of a sheet. A stray cell far out costs no more than any other.
pub(crate) struct Cells {
    rows: std::collections::btree_map::IntoIter<u32, Vec<(u32, Box<str>)>>,
    /// The first and the last column of the table, which need not start at A1.
    span: (u32, u32),
    /// The names of all visible sheets.
    pub sheets: Vec<String>,
}

impl Cells {
    /// Reads the sheet called `wanted`, or else the first.
    pub fn read(path: &Path, wanted: Option<&str>, part: Part) -> Result<Self, Problem> {
        let damaged = |error: XlsxError| Problem::damaged("xlsx", error);
        let mut workbook: Xlsx<_> = open_workbook(path).map_err(damaged)?;
        let visible = workbook
            .sheets_metadata()
            .iter()
            .filter(|sheet| sheet.visible == SheetVisible::Visible);
        let sheets = Vec::from_iter(visible.map(|sheet| sheet.name.clone()));
        let name = match wanted {
            Some(wanted) => part.find(wanted, &sheets)?,
            None => sheets.first().ok_or(Problem::NoTable)?,
        };

        let (mut cells, mut rows) =
            (workbook.worksheet_cells_reader(name).map_err(damaged)?, BTreeMap::<_, Vec<_>>::new());
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let ((row, column), text) = (cell.get_position(), text(cell.get_value()));
            if column >= MOST_COLUMNS {
                return Err(Problem::damaged("xlsx", "a cell lies beyond the last column"));
            }
            if !text.trim().is_empty() {
                rows.entry(row).or_default().push((column, text.into()));
            }
        }
        // A title may stand to the left of the table.
        let in_table =
            || rows.values().filter(|row| row.len() > 1).flatten().map(|&(column, _)| column);
        let span = (in_table().min().unwrap_or(0), in_table().max().unwrap_or(0));
        Ok(Self { rows: rows.into_iter(), span, sheets })
    }

    /// Overwrites `row` with the next one that is not empty, or says false at the end.
    pub fn read_row(&mut self, row: &mut Row) -> bool {
        let Some((number, filled)) = self.rows.next() else { return false };
        let (first, last) = self.span;
        let mut cells = vec![""; (last - first) as usize + 1];
        for (column, text) in &filled {
            cells[(*column.clamp(&first, &last) - first) as usize] = text;
        }
        *row = Row::new(u64::from(number) + 1, cells);
        true
    }
}

/// Excel's own limit.
const MOST_COLUMNS: u32 = 16_384;

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::SharedString(text) => text.to_string(),
        DataRef::Bool(flag) => flag.to_string().to_uppercase(),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            time.as_f64().to_string()
        }
        DataRef::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            let stamp = format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
            stamp.trim_end_matches(" 00:00:00").into()
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}
