//! Finding the header among the first rows of a file.

use ratiomics_dataset::text::{is_number, key, may_name_ids, names_ids, only_count};

use crate::row::{Row, most_common};

/// Whether a header has a cell above the IDs. R's `write.table` leaves that out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Corner {
    Present,
    Absent,
    /// The header is one cell short, and some rows end in an empty cell.
    ProbablyAbsent,
    /// The header is one cell short, and all rows end in an empty cell.
    Unclear,
}

/// The place of the header among `rows`, none of which is empty.
pub(crate) fn find(rows: &[Row], separator: u8) -> Option<(usize, Corner)> {
    let usual = |width: fn(&Row) -> usize| {
        let plain = rows.iter().filter(|row| !row.has_hash()).map(width).filter(|&n| n > 1);
        most_common(plain).or_else(|| most_common(rows.iter().map(width).filter(|&n| n > 1)))
    };
    let (length, extent) = (usual(Row::len)?, usual(Row::extent)?);
    (0..rows.len() - 1).find_map(|place| {
        let (row, below) = (&rows[place], &rows[place + 1..]);
        if row.has_hash() {
            return is_hashed_header(row, below, extent).then_some((place, Corner::Present));
        }
        let is_one_short = row.len() + 1 == length
            && row.filled() == row.len()
            && below[0].len() == length
            && below[0].line == row.line + 1;
        if is_one_short && !is_prose(row, separator) && !is_named_header(&below[0], extent) {
            return Some((place, corner_of_short(row, below)));
        }
        (!is_title(row, &below[0], extent)).then_some((place, Corner::Present))
    })
}

/// Whether `row` is as wide as the table, and starts with a name for the IDs.
fn is_named_header(row: &Row, usual_extent: usize) -> bool {
    // HUMAnN 4 adds its version and the unit.
    let is_named = names_ids(row.first()) || row.has_hash() && key(row.first()).contains("humann");
    is_named && row.extent() >= usual_extent
}

/// Whether a row that starts with `#` is the header and not a comment.
fn is_hashed_header(row: &Row, below: &[Row], usual_extent: usize) -> bool {
    let comments = below.iter().take_while(|row| row.has_hash()).count();
    // MetaPhlAn 2 has a row of `#SampleID` below its header, and later versions have it above.
    let is_rival = |row: &Row| is_named_header(row, usual_extent) && row.first() != "#SampleID";
    if below.iter().take(comments + 1).any(is_rival) || row.filled() < usual_extent {
        return false;
    }
    // A sentence with a comma or two can be as wide as a narrow table.
    let could_be_sentence = row.first().starts_with("# ") && usual_extent <= 3;
    !could_be_sentence
        || is_named_header(row, usual_extent)
        || comments == 0 && below[0].cells().skip(1).all(is_number)
}

/// Whether a row of one or two cells is a phrase, and not names.
fn is_prose(row: &Row, separator: u8) -> bool {
    match row.len() {
        1 => row.first().contains([' ', '=']),
        2 => {
            separator != b'\t'
                && (row.bytes(1).starts_with(b" ") || row.first().contains([' ', '=']))
        }
        _ => false,
    }
}

/// A header that is one cell short lacks either its first name or its last.
fn corner_of_short(header: &Row, below: &[Row]) -> Corner {
    let rows = below.iter().filter(|row| row.len() == header.len() + 1);
    let full = rows.clone().filter(|row| row.extent() == row.len()).count();
    // R's row names often number the rows, or repeat a column of IDs.
    let has_row_names = rows.clone().all(|row| row.first() == row.cell(1))
        || only_count(rows.clone().map(Row::first))
            && rows.clone().all(|row| !is_number(row.cell(1)))
            && full == rows.clone().count();
    match header.first() {
        _ if has_row_names && full > 0 => Corner::Absent,
        name if names_ids(name) => Corner::Present,
        _ if full == rows.count() => Corner::Absent,
        name if may_name_ids(name) => Corner::Present,
        _ if full == 0 => Corner::Unclear,
        _ => Corner::ProbablyAbsent,
    }
}

fn is_title(row: &Row, next: &Row, usual_extent: usize) -> bool {
    let filled = row.filled() + usize::from(row.first().is_empty());
    2 * filled <= usual_extent
        || filled < usual_extent
            && (next.line > row.line + 1 || is_named_header(next, usual_extent))
}
