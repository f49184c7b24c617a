//! Numbers with either decimal mark, and with or without thousands separators.

use crate::{DataProblem, DecimalMark};

/// Reads the numbers of one table or column, which together decide what `1,234` means.
#[derive(Debug)]
pub struct Numbers {
    values: Vec<f64>,
    /// The point, then the comma.
    marks: [MarkUse; 2],
    /// The largest whole number written without any mark.
    largest_plain: u64,
    point_may_group: bool,
    given: Option<DecimalMark>,
}

#[derive(Debug, Default)]
struct MarkUse {
    before_fraction: bool,
    between_thousands: bool,
    /// The values such as `1,234`, read for now as fractions.
    open: Vec<usize>,
    example: Option<(u64, String)>,
}

impl Numbers {
    /// `separator` is that between the file's cells.
    pub fn new(given: Option<DecimalMark>, separator: u8) -> Self {
        // Where commas separate cells, points do not separate thousands.
        let point_may_group = separator != b',';
        Self {
            values: Vec::new(),
            marks: Default::default(),
            largest_plain: 0,
            point_may_group,
            given,
        }
    }

    /// Makes room for `count` more values, if the system has it.
    pub fn reserve(&mut self, count: usize) -> Option<()> {
        self.values.try_reserve(count).ok()
    }

    /// [`Numbers::push`] for the usual cell, which is a few digits. Says false for any other.
    #[inline]
    pub fn push_digits(&mut self, cell: &[u8]) -> bool {
        let add = |whole: u32, byte: &u8| {
            byte.is_ascii_digit().then(|| 10 * whole + u32::from(byte - b'0'))
        };
        let whole = (1..=9).contains(&cell.len()).then(|| cell.iter().try_fold(0, add)).flatten();
        if let Some(whole) = whole {
            self.largest_plain = self.largest_plain.max(whole.into());
            self.values.push(whole.into());
        }
        whole.is_some()
    }

    /// Adds and returns the value of `text`, if it is a finite number.
    #[inline]
    pub fn push(&mut self, text: &str, line: u64) -> Option<f64> {
        let value = match text.parse::<u64>() {
            Ok(whole) => {
                self.largest_plain = self.largest_plain.max(whole);
                whole as f64
            }
            Err(_) => self.parse_marked(text, line).filter(|value| value.is_finite())?,
        };
        self.values.push(value);
        Some(value)
    }

    fn parse_marked(&mut self, text: &str, line: u64) -> Option<f64> {
        let is_grouping = |c: char| matches!(c, '.' | ',' | '\'' | '’') || c.is_whitespace();
        let Some((last, mark)) = text.char_indices().rfind(|&(_, c)| is_grouping(c)) else {
            return text.parse().ok();
        };
        let (head, side) = (&text[..last], ['.', ','].iter().position(|&c| c == mark));

        // The last mark is the decimal one, unless it cannot be or stands more than once.
        let Some(side) = side.filter(|_| !head.contains(mark)) else {
            let digits = without_thousands(text, mark)?;
            side.inspect(|&side| self.marks[side].between_thousands = true);
            return digits.parse().ok();
        };
        let value = match head.chars().find(|&c| is_grouping(c)) {
            None if mark == '.' => text.parse(),
            None => text.replace(',', ".").parse(),
            Some(other) => {
                format!("{}.{}", without_thousands(head, other)?, &text[last + 1..]).parse()
            }
        };
        let (value, usage) = (value.ok()?, &mut self.marks[side]);
        if !usage.before_fraction && is_grouped(text, mark) {
            usage.open.push(self.values.len());
            usage.example.get_or_insert_with(|| (line, text.into()));
        } else {
            usage.before_fraction = true;
        }
        Some(value)
    }

    /// All values, or the line of one that could be read in two ways.
    pub fn finish(mut self) -> Result<Vec<f64>, (u64, DataProblem)> {
        for (side, mark) in [DecimalMark::Point, DecimalMark::Comma].into_iter().enumerate() {
            let (usage, other) = (&self.marks[side], &self.marks[1 - side]);
            let Some((line, text)) = &usage.example else { continue };
            // A file with thousands separators has small whole numbers, and no large one without.
            let could_group = mark == DecimalMark::Comma
                || self.point_may_group && (1..1000).contains(&self.largest_plain);
            let is_fraction = match (usage.before_fraction, usage.between_thousands, self.given) {
                (true, false, _) => true,
                (false, true, _) => false,
                (_, _, Some(given)) => given == mark,
                (false, false, None) if other.before_fraction => false,
                (false, false, None) if !could_group => true,
                _ => return Err((*line, DataProblem::AmbiguousNumber(text.clone()))),
            };
            if !is_fraction {
                usage
                    .open
                    .iter()
                    .for_each(|&index| self.values[index] = (self.values[index] * 1e3).round());
            }
        }
        Ok(self.values)
    }
}

/// Whether `text` is a whole number with `mark` between its thousands.
fn is_grouped(text: &str, mark: char) -> bool {
    let mut groups = text.strip_prefix('-').unwrap_or(text).split(mark);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().is_some_and(|lead| {
        (1..=3).contains(&lead.len()) && is_digits(lead) && !lead.starts_with('0')
    }) && groups.all(|group| group.len() == 3 && is_digits(group))
}

fn without_thousands(text: &str, mark: char) -> Option<String> {
    is_grouped(text, mark).then(|| text.replace(mark, ""))
}

/// Whether a cell is a number, with whichever marks.
pub fn is_number(cell: &str) -> bool {
    Numbers::new(None, b'\t').push(cell, 0).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cells: &str, given: Option<DecimalMark>) -> Option<Vec<f64>> {
        let mut numbers = Numbers::new(given, b'\t');
        cells.split('|').try_for_each(|cell| numbers.push(cell, 1).map(drop))?;
        numbers.finish().ok()
    }

    #[test]
    fn other_numbers_decide_what_a_mark_means() {
        for (cells, expected) in [
            ("1,234|0,5", [1.234, 0.5]),
            ("1,234|0.5", [1234.0, 0.5]),
            ("1.234|1.000.000", [1234.0, 1e6]),
            ("1.234|2.500,5", [1234.0, 2500.5]),
            ("1.234|2.500", [1.234, 2.5]),
            ("1.234|2500", [1.234, 2500.0]),
            ("1 234|1'000", [1234.0, 1000.0]),
            ("1e+05|1,5E-3", [1e5, 0.0015]),
        ] {
            assert_eq!(read(cells, None), Some(expected.to_vec()), "{cells}");
        }
    }

    #[test]
    fn what_stays_open_must_be_given() {
        assert_eq!(read("1,234|7", None).or(read("1.234|7", None)), None);
        assert_eq!(read("1,234|7", Some(DecimalMark::Point)), Some(vec![1234.0, 7.0]));
        assert_eq!(read("1,234|7", Some(DecimalMark::Comma)), Some(vec![1.234, 7.0]));
    }

    #[test]
    fn refuses_what_is_no_number() {
        for text in
            ["", "inf", "NaN", "1e999", "1,2,3", "12 34", "1.2.2020", "1-Mar", ".", "1,23.4"]
        {
            assert_eq!(read(text, None), None, "{text}");
        }
    }
}
