//! Several files of metadata as one.

use std::collections::HashMap;

use super::columns::Metadata;
use super::labels::{fold, group};
use crate::record::Record;
use crate::{DataProblem, DatasetError, DecimalMark};

impl Metadata {
    /// Joins files whose IDs are known. They may add samples, columns or both, but must not disagree.
    pub(crate) fn merged(parts: &[Self]) -> Result<Self, DatasetError> {
        let (mut header, mut samples) =
            (Vec::<(&Self, usize)>::new(), Vec::<(&str, Vec<&str>)>::new());
        let mut row_of = HashMap::new();
        for part in parts {
            let rows = Vec::from_iter(part.samples().map(|id| {
                *row_of.entry(id).or_insert_with(|| {
                    samples.push((id, Vec::new()));
                    samples.len() - 1
                })
            }));
            let earlier = header.len();
            for (column, name) in
                part.columns().iter().enumerate().filter(|&(column, _)| column != part.id_column)
            {
                let is_same = |&(other, its): &(&Self, usize)| {
                    !name.is_empty() && fold(&other.columns()[its]) == fold(name)
                };
                let place = header[..earlier].iter().position(is_same).unwrap_or(header.len());
                header.extend((place == header.len()).then_some((part, column)));
                for (own, record) in
                    part.rows.iter().enumerate().filter(|&(own, _)| !part.is_missing(own, column))
                {
                    let ((id, cells), cell) = (&mut samples[rows[own]], record.cell(column));
                    cells.resize(header.len(), "");
                    if !cells[place].is_empty() && !agree(cells[place], cell) {
                        let [sample, column, one, other] =
                            [id, &**name, cells[place], cell].map(String::from);
                        return Err(part.error(
                            record.line,
                            DataProblem::Disagreement { sample, column, one, other },
                        ));
                    }
                    cells[place] = cell;
                }
            }
        }

        let names = [String::new()]
            .into_iter()
            .chain(header.iter().map(|&(part, column)| part.columns()[column].clone()));
        let rows =
            samples.into_iter().map(|(id, cells)| Record::new(0, [id].into_iter().chain(cells)));
        let separator = parts
            .iter()
            .map(|part| part.separator)
            .find(|&separator| separator != b',')
            .unwrap_or(b',');
        let mut merged =
            Self::of_records("the merged metadata", names.collect(), rows.collect(), separator);
        merged.has_known_ids = true;
        merged.decimal_mark = parts
            .iter()
            .all(|part| part.decimal_mark == Some(DecimalMark::Point))
            .then_some(DecimalMark::Point);
        for (place, (part, column)) in (1..).zip(header) {
            (merged.kinds[place], merged.missing[place]) =
                (part.kinds[column], part.missing[column].clone());
        }
        Ok(merged)
    }
}

fn agree(one: &str, other: &str) -> bool {
    group([one, other].into_iter(), None).level_count() == 1
        || one.parse::<f64>().is_ok_and(|number| other.parse() == Ok(number))
}
