//! mothur's compressed count table, whose cells are pairs of a sample's number and a count.

use std::collections::HashMap;

use ratiomics_dataset::text::{check_rows, shorten};
use ratiomics_dataset::{Axis, RawTable, Values};

use crate::row::Row;
use crate::sheet::Sheet;
use crate::{Problem, ReadError};

pub fn is_compressed(sheet: &Sheet) -> bool {
    sheet.header.len() > 2
        && sheet.preamble.iter().any(|row| row.first().starts_with("#Compressed Format"))
}

pub fn read_compressed(mut sheet: Sheet) -> Result<RawTable, ReadError> {
    sheet.rows_may_be_short = true;
    let samples = sheet.header[2..].to_vec();
    let places = HashMap::<_, u64>::from_iter(samples.iter().map(String::as_str).zip(0..));
    // A comment above the header numbers the samples, as in `#1,S1`.
    let numbered = |cell: &str| {
        let (number, sample) = cell.trim_start_matches('#').split_once(',')?;
        Some((number.parse::<u64>().ok()?, *places.get(sample)?))
    };
    let columns =
        HashMap::<_, _>::from_iter(sheet.preamble.iter().flat_map(Row::cells).filter_map(numbered));
    let pair = |cell: &str| {
        let (number, count) = cell.split_once(',')?;
        Some((*columns.get(&number.parse().ok()?)?, count.parse::<u64>().ok()? as f64))
    };

    let (mut row, mut ids, mut lines, mut entries) = (Row::default(), vec![], vec![], vec![]);
    while sheet.read(&mut row)? {
        let damaged = |cause| sheet.error(row.line, Problem::damaged("mothur", cause));
        let mut total = 0.0;
        for cell in row.cells().skip(2).filter(|cell| !cell.is_empty()) {
            let (column, count) = pair(cell).ok_or_else(|| {
                damaged(format!("{:?} is not the number of a sample and a count", shorten(cell)))
            })?;
            entries.push((ids.len() as u64, column, count));
            total += count;
        }
        if row.cell(1).parse() != Ok(total) {
            return Err(damaged(format!(
                "the counts add up to {total}, and not to the row's total"
            )));
        }
        ids.push(row.first().to_owned());
        lines.push(row.line);
    }
    check_rows(ids.iter().map(String::as_str).zip(lines))
        .map_err(|(line, problem)| sheet.error(line, problem))?;
    Values::sparse((ids.len(), samples.len()), entries)
        .and_then(|values| RawTable::checked(ids, samples, values, Axis::Columns))
        .map_err(|problem| sheet.error(0, problem))
}
