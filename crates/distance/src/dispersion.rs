use ratiomics_core::{DataError, Matrix, Partition, Statistic, StatisticError, simd, summary};

use crate::decomposition::Moments;
use crate::median::MedianSearch;
use crate::points::Points;
use crate::{Decomposition, DistanceError, Ordination};

/// The point of a group from which dispersion is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Centre {
    /// The point with the least summed distance to the group's samples. Resists outliers.
    SpatialMedian,
    /// The mean.
    Centroid,
}

/// The dispersion of each group.
#[derive(Clone, Debug, PartialEq)]
pub struct Dispersion {
    /// Each sample's distance to the centre of its group.
    pub distances: Vec<f64>,
    /// The analysis of variance of those distances.
    pub decomposition: Decomposition,
}

impl Dispersion {
    fn new(distances: Vec<f64>, groups: &Partition) -> Self {
        let moments = groups.members().into_iter().map(|members| {
            let own = Vec::from_iter(members.iter().map(|&sample| distances[sample]));
            Moments {
                size: own.len(),
                mean: summary::mean(&own),
                sum_of_squares: summary::sum_of_squares(&own),
            }
        });
        Self { decomposition: Decomposition::of_moments(moments), distances }
    }

    /// Multiplies the distances in each group of n by √(n / (n − 1)), since a small group lies closer
    /// to its fitted centre than to the true one. Takes the groups that were given to [`permdisp`].
    pub fn bias_adjusted(&self, groups: &Partition) -> Result<Self, DistanceError> {
        DataError::check_shape("group labels", self.distances.len(), groups.sample_count())?;
        let mut distances = self.distances.clone();
        for members in groups.members() {
            // A group of one is its own centre, so any finite factor leaves its distance at zero.
            let size = members.len().max(2) as f64;
            members.iter().for_each(|&sample| distances[sample] *= (size / (size - 1.0)).sqrt());
        }
        Ok(Self::new(distances, groups))
    }
}

/// PERMDISP (Anderson 2006). Centres are found on the real and the imaginary axes separately.
pub fn permdisp(
    ordination: &Ordination,
    groups: &Partition,
    centre: Centre,
) -> Result<Dispersion, DistanceError> {
    DataError::check_shape("group labels", ordination.real().row_count(), groups.sample_count())?;
    Ok(Dispersion::new(distances_to_centres(ordination, groups, centre), groups))
}

fn distances_to_centres(ordination: &Ordination, groups: &Partition, centre: Centre) -> Vec<f64> {
    let mut distances = vec![0.0; groups.sample_count()];
    for members in groups.members() {
        let [real, imaginary] = [ordination.real(), ordination.imaginary()]
            .map(|points| distances_to_centre(points, &members, centre));
        let net =
            |(real, imaginary): (f64, f64)| (real.powi(2) - imaginary.powi(2)).max(0.0).sqrt();
        let own = real.into_iter().zip(imaginary).map(net);
        members.iter().zip(own).for_each(|(&sample, distance)| distances[sample] = distance);
    }
    distances
}

/// The F of [`permdisp`] as a [`Statistic`].
///
/// The centres are refitted on every permutation, which makes the test exact under any design.
/// vegan permutes the residuals about fixed centres instead.
#[derive(Clone, Debug)]
pub struct Permdisp {
    ordination: Ordination,
    centre: Centre,
    blocks: Partition,
}

impl Permdisp {
    /// Measures each sample's distance to this `centre` of its group.
    pub fn new(ordination: Ordination, centre: Centre) -> Self {
        Self { blocks: Partition::whole(ordination.real().row_count()), ordination, centre }
    }

    /// Takes out of the distances to the centres what strata or subjects explain of them.
    pub fn within(self, blocks: &Partition) -> Result<Self, DistanceError> {
        DataError::check_shape("block labels", self.sample_count(), blocks.sample_count())?;
        Ok(Self { blocks: blocks.clone(), ..self })
    }

    /// The dispersion of these groups.
    pub fn of(&self, groups: &Partition) -> Result<Dispersion, DistanceError> {
        DataError::check_shape("group labels", self.sample_count(), groups.sample_count())?;
        let distances = distances_to_centres(&self.ordination, groups, self.centre);
        let column = Matrix::from_fn(distances.len(), 1, |sample, _| distances[sample]);
        Ok(Dispersion::new(self.blocks.align(column).values().to_vec(), groups))
    }
}

impl Statistic for Permdisp {
    type Input = Partition;
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.blocks.sample_count()
    }

    fn evaluate(
        &self,
        batch: &[Partition],
        (): &mut (),
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        for (value, groups) in values.iter_mut().zip(batch) {
            *value = self.of(groups)?.decomposition.f_ratio();
        }
        Ok(())
    }
}

fn distances_to_centre(points: &Matrix, members: &[usize], centre: Centre) -> Vec<f64> {
    let mut group = Points::new(members.len());
    for axis in 0..points.column_count() {
        group.push_axis(members.iter().map(|&sample| points[(sample, axis)]));
    }
    let mut search = MedianSearch::new(simd::level());
    match centre {
        Centre::SpatialMedian => search.solve(&group),
        Centre::Centroid => search.start_at_centroid(&group),
    }
    search.distances()[..members.len()].to_vec()
}
