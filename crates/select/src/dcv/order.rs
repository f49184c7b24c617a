//! The order of the samples by each log-ratio. It does not depend on the labels, so it is found once.

use ratiomics_core::{Excess, Matrix, Memory, pairs};
use ratiomics_transform::Composition;
use rayon::prelude::*;

use crate::SelectError;
use crate::discretise::TIE;

const MOST_SAMPLES: usize = 1 << 15;

/// One place in a ratio's sorted order: a sample, and whether the next value is larger.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place(u16);

impl Place {
    const ENDS_TIE: u16 = MOST_SAMPLES as u16;

    #[inline(always)]
    pub fn sample(self) -> usize {
        usize::from(self.0 & !Self::ENDS_TIE)
    }

    /// Whether a larger value follows, so that the order can be cut after this place.
    #[inline(always)]
    pub fn allows_cut(self) -> bool {
        self.0 & Self::ENDS_TIE != 0
    }
}

#[derive(Clone, Debug)]
pub(super) struct SortedRatios {
    /// One row for each feature. A ratio's values are a difference of two rows, and never stored.
    logs: Matrix,
    places: Vec<Place>,
}

pub(super) struct SortedRatio<'a> {
    pub numerator: &'a [f64],
    pub denominator: &'a [f64],
    pub places: &'a [Place],
}

impl SortedRatio<'_> {
    #[inline]
    pub fn is_constant(&self) -> bool {
        !self.places.iter().any(|place| place.allows_cut())
    }
}

impl SortedRatios {
    pub fn new(composition: &Composition) -> Result<Self, SelectError> {
        let (samples, features) = (composition.sample_count(), composition.feature_count());
        if !(2..=MOST_SAMPLES).contains(&samples) {
            return Err(SelectError::SampleCount { samples, most: MOST_SAMPLES });
        }
        Memory::default().check(
            super::Dcv::memory(samples, features, 2),
            (samples, features),
            Excess::Features,
        )?;

        let mut ratios = Self { logs: composition.clr().transposed(), places: Vec::new() };
        let mut places = vec![Place::default(); pairs::count(features) * samples];
        let mut rest = places.as_mut_slice();
        let by_numerator =
            (1..features).rev().map_while(|later| rest.split_off_mut(..later * samples));
        Vec::from_iter(by_numerator).into_par_iter().enumerate().for_each(|(numerator, places)| {
            let mut sorter = Sorter::default();
            for (denominator, places) in (numerator + 1..).zip(places.chunks_exact_mut(samples)) {
                sorter.sort(ratios.values(numerator, denominator), places);
            }
        });
        ratios.places = places;
        Ok(ratios)
    }

    pub fn sample_count(&self) -> usize {
        self.logs.column_count()
    }

    pub fn count(&self) -> usize {
        pairs::count(self.logs.row_count())
    }

    pub fn values(&self, numerator: usize, denominator: usize) -> impl Iterator<Item = f64> {
        self.logs.row(numerator).iter().zip(self.logs.row(denominator)).map(|(x, y)| x - y)
    }

    /// The ratios in condensed order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = SortedRatio<'_>> {
        let orders = self.places.chunks_exact(self.sample_count());
        pairs::all(self.logs.row_count()).zip(orders).map(|((numerator, denominator), places)| {
            SortedRatio {
                numerator: self.logs.row(numerator),
                denominator: self.logs.row(denominator),
                places,
            }
        })
    }
}

/// Sorts each value together with its sample as one integer, several times faster than as a pair.
#[derive(Default)]
struct Sorter {
    values: Vec<f64>,
    keys: Vec<i64>,
}

impl Sorter {
    fn sort(&mut self, values: impl Iterator<Item = f64>, places: &mut [Place]) {
        self.values.clear();
        self.values.extend(values);
        // 47 bits resolve a log-ratio of up to 1,000 well within the width of a tie.
        let largest = self.values.iter().fold(TIE, |largest, value| value.abs().max(largest));
        let scale = 2_f64.powi(47) / largest;
        let key = |(sample, value): (usize, &f64)| ((value * scale) as i64) << 15 | sample as i64;
        self.keys.clear();
        self.keys.extend(self.values.iter().enumerate().map(key));
        self.keys.sort_unstable();

        let mut above = f64::NEG_INFINITY;
        for (place, &key) in places.iter_mut().zip(&self.keys).rev() {
            let sample = key as usize % MOST_SAMPLES;
            let ends_tie = above - self.values[sample] > TIE;
            *place = Place(sample as u16 | if ends_tie { Place::ENDS_TIE } else { 0 });
            above = self.values[sample];
        }
    }
}
