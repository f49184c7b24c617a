//! Distances in PHYLIP's format: the number of samples, then each one's ID and distances.

use ratiomics_core::pairs;
use ratiomics_dataset::text::{bad_count, zeros};
use ratiomics_dataset::{Axis, RawTable, Values};

use crate::Problem;

/// Whether the first line holds only a number.
pub fn starts(text: &[u8]) -> bool {
    let line = text.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default().trim_ascii();
    !line.is_empty() && line.iter().all(u8::is_ascii_digit)
}

/// Reads a square or a lower triangle, whose rows may run over several lines.
pub fn read(text: &str) -> Result<RawTable, Problem> {
    let mut lines = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
    let size =
        lines.next().and_then(|line| line.trim().parse::<u32>().ok()).ok_or(Problem::NoTable)?
            as usize;
    let is_triangle = lines.clone().next().is_some_and(|line| words(line).count() == 1);
    let mut words = lines.flat_map(words);
    let distances = if is_triangle { pairs::count(size) } else { size * size };
    if words.clone().count() != size + distances {
        let cause = format!("it holds neither a square nor a lower triangle of {size} samples");
        return Err(Problem::damaged("PHYLIP", cause));
    }

    let (mut ids, mut matrix) = (Vec::new(), zeros(size, size)?);
    while let Some(id) = words.next() {
        let row = ids.len();
        for (column, word) in words.by_ref().take(if is_triangle { row } else { size }).enumerate()
        {
            matrix[(row, column)] =
                word.parse().map_err(|_| bad_count(id, &(column + 1).to_string(), word, None))?;
            if is_triangle {
                matrix[(column, row)] = matrix[(row, column)];
            }
        }
        ids.push(id.to_owned());
    }
    Ok(RawTable::checked(ids.clone(), ids, Values::Dense(matrix), Axis::Columns)?)
}

/// An ID that a tab follows may hold spaces.
fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let (id, rest) = line.split_once('\t').unwrap_or(("", line));
    [id.trim()].into_iter().filter(|id| !id.is_empty()).chain(rest.split_whitespace())
}
