//! The statistics that need only the summed distances within and between groups.

use ratiomics_core::{Matrix, Partition, Statistic, StatisticError, pairs, summary};

use crate::triangle::{BATCH_SIZE, Triangle};
use crate::{Decomposition, DistanceError, DistanceMatrix};

#[derive(Clone, Copy, Debug)]
enum Kind {
    Anosim,
    Energy,
    Disco,
}

/// ANOSIM's R, the energy statistic or DISCO F, as a [`Statistic`]. Each takes over the memory of
/// its distances.
#[derive(Clone, Debug)]
pub struct GroupStatistic {
    kind: Kind,
    triangle: Triangle,
    /// The triangle's row sums.
    margins: Vec<f64>,
}

impl GroupStatistic {
    /// ANOSIM (Clarke 1993): the mean rank of the distances between groups less that within them,
    /// scaled to lie between −1 and 1.
    pub fn anosim(distances: DistanceMatrix) -> Self {
        Self::new(Kind::Anosim, distances.ranked().into_triangle(|rank| rank))
    }

    /// The k-sample energy statistic E (Székely and Rizzo 2004) of distance^`exponent`.
    pub fn energy(distances: DistanceMatrix, exponent: f64) -> Result<Self, DistanceError> {
        Ok(Self::new(Kind::Energy, raised(distances, exponent)?))
    }

    /// The F of [`crate::disco`].
    pub fn disco(distances: DistanceMatrix, exponent: f64) -> Result<Self, DistanceError> {
        Ok(Self::new(Kind::Disco, raised(distances, exponent)?))
    }

    fn new(kind: Kind, triangle: Triangle) -> Self {
        let ones = Matrix::from_fn(1, triangle.samples, |_, _| 1.0);
        Self { kind, margins: triangle.times(&ones).values().to_vec(), triangle }
    }

    /// `sums[(g, h)]` covers the pairs whose earlier sample is in g and later one in h.
    fn value(&self, sums: &Matrix, groups: &Partition) -> f64 {
        let (count, size) = (groups.level_count(), |group: usize| groups.sizes()[group] as f64);
        let (total, samples) = (sums.values().iter().sum::<f64>(), groups.sample_count());
        match self.kind {
            Kind::Anosim => {
                let (all, inside) = (
                    pairs::count(samples) as f64,
                    groups.sizes().iter().map(|&size| pairs::count(size) as f64).sum::<f64>(),
                );
                let within: f64 = (0..count).map(|group| sums[(group, group)]).sum();
                ((total - within) / (all - inside).max(1.0) - within / inside.max(1.0))
                    / (all / 2.0)
            }
            Kind::Energy => {
                let mean = |g: usize, h: usize| (sums[(g, h)] + sums[(h, g)]) / (size(g) * size(h));
                pairs::all(count)
                    .map(|(g, h)| {
                        size(g) * size(h) / (size(g) + size(h))
                            * (2.0 * mean(g, h) - mean(g, g) - mean(h, h))
                    })
                    .sum()
            }
            Kind::Disco => {
                let within = (0..count).map(|group| sums[(group, group)] / size(group)).sum();
                Decomposition::new(total / samples as f64, within, groups).f_ratio()
            }
        }
    }
}

fn raised(distances: DistanceMatrix, exponent: f64) -> Result<Triangle, DistanceError> {
    crate::decomposition::check_exponent(exponent)?;
    Ok(distances
        .into_triangle(|distance| if exponent == 1.0 { distance } else { distance.powf(exponent) }))
}

impl Statistic for GroupStatistic {
    type Input = Partition;
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.triangle.samples
    }

    fn batch_size(&self) -> usize {
        BATCH_SIZE
    }

    fn evaluate(
        &self,
        batch: &[Partition],
        (): &mut (),
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        let mut indicators = Matrix::zeros(0, self.sample_count());
        batch.iter().flat_map(Partition::indicators).for_each(|row| indicators.push_row(&row));
        let images = self.triangle.times(&indicators);
        let mut rows = indicators.rows().zip(images.rows());
        for (value, groups) in values.iter_mut().zip(batch) {
            // Group 0 has no indicator. Its sums are what the others leave of the margins.
            let count = groups.level_count();
            let (indicators, images): (Vec<_>, Vec<_>) = rows.by_ref().take(count - 1).unzip();
            let mut sums = Matrix::from_fn(count, count, |g, h| {
                let image = if h == 0 { &self.margins } else { images[h - 1] };
                if g == 0 {
                    summary::sum_by(image, |x| x)
                } else {
                    summary::dot(indicators[g - 1], image)
                }
            });
            (0..count).for_each(|h| sums[(0, h)] -= sums.column(h).skip(1).sum::<f64>());
            (0..count).for_each(|g| sums[(g, 0)] -= sums.row(g)[1..].iter().sum::<f64>());
            *value = self.value(&sums, groups);
        }
        Ok(())
    }
}
