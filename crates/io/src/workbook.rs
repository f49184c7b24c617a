//! One sheet of an .xlsx workbook, as rows of text.

use std::collections::BTreeMap;
use std::path::Path;

use calamine::{
    DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx, XlsxError, open_workbook,
};

use crate::limits::most_unpacked;
use crate::row::Row;
use crate::{Problem, Selection};

/// The column and the text of each filled cell of a row.
type Filled = Vec<(u32, Box<str>)>;

/// The filled cells of a sheet. A stray cell far out costs no more than any other.
pub(crate) struct Cells {
    rows: std::collections::btree_map::IntoIter<u32, Filled>,
    /// The first and the last column of the table, which need not start at A1.
    span: (u32, u32),
    /// The names of all visible worksheets.
    pub sheets: Vec<String>,
}

impl Cells {
    /// Reads the sheet called `wanted`, or else the first.
    pub fn read(path: &Path, wanted: Option<&str>, selection: Selection) -> Result<Self, Problem> {
        let damaged = |error: XlsxError| Problem::damaged("xlsx", error);
        let mut workbook: Xlsx<_> = open_workbook(path).map_err(damaged)?;
        let visible = workbook.sheets_metadata().iter().filter(|sheet| {
            sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
        });
        let sheets = Vec::from_iter(visible.map(|sheet| sheet.name.clone()));
        let name = match wanted {
            Some(wanted) => selection.find(wanted, &sheets)?,
            None => sheets.first().ok_or(Problem::NoTable)?,
        };

        let mut allowance = Allowance(most_unpacked(path.metadata()?.len()));
        let (mut cells, mut rows) =
            (workbook.worksheet_cells_reader(name).map_err(damaged)?, BTreeMap::<_, Filled>::new());
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let ((row, column), text) = (cell.get_position(), text(cell.get_value()));
            if column >= MOST_COLUMNS {
                return Err(Problem::damaged("xlsx", "a cell lies beyond the last column"));
            }
            allowance.spend(&text)?;
            if !text.trim().is_empty() {
                rows.entry(row).or_default().push((column, text.into()));
            }
        }
        drop(cells);
        // Finding the merged cells takes a second pass, which a sheet without gaps is spared.
        if has_gaps(&rows) {
            for range in workbook.merge_cells_by_sheet_name(name).map_err(damaged)? {
                fill_down(&mut rows, range, &mut allowance)?;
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

/// The bytes of text that a sheet may still yield. A string is stored once, however many cells show it.
struct Allowance(u64);

impl Allowance {
    fn spend(&mut self, text: &str) -> Result<(), Problem> {
        self.0 = self.0.checked_sub(text.len() as u64).ok_or(Problem::Expansion)?;
        Ok(())
    }
}

/// Whether some filled cell has an empty one below it.
fn has_gaps(rows: &BTreeMap<u32, Filled>) -> bool {
    rows.values().zip(rows.values().skip(1)).any(|(above, below)| {
        let mut below = below.iter();
        !above.iter().all(|(column, _)| below.any(|(other, _)| other == column))
    })
}

/// Gives the value of merged cells to each of their rows. It is not repeated across, where it would
/// turn a title into a header.
fn fill_down(
    rows: &mut BTreeMap<u32, Filled>,
    Dimensions { start: (top, column), end: (bottom, _) }: Dimensions,
    allowance: &mut Allowance,
) -> Result<(), Problem> {
    let value = rows.get(&top).and_then(|row| row.iter().find(|cell| cell.0 == column)).cloned();
    let Some(cell) = value.filter(|_| top < bottom) else { return Ok(()) };
    for (_, row) in rows.range_mut(top + 1..=bottom) {
        allowance.spend(&cell.1)?;
        row.push(cell.clone());
    }
    Ok(())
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
