//! How much memory each method takes at its peak, besides the study that it is given.
//!
//! The factors are upper bounds in bytes. `tests/memory.rs` holds them against the allocator.

use ratiomics_core::{Excess, Memory, TooLarge, pairs};
use ratiomics_rftest::{ForestOptions, Predictors, importance_trees};
use ratiomics_selenergy::select::Dcv;

use crate::method::MOST_LOG_RATIO_FEATURES;
use crate::{Distance, DistanceTest, Method, Study};

/// A number, and the copies that are made of it on the way from counts to log-ratios or proportions.
const FOR_EACH_CELL: f64 = 32.0;
/// The same with its rank, its place in a sorted list, and the value of that rank.
const FOR_EACH_PREDICTOR: f64 = 40.0;
/// A stored tree's nodes and samples.
const FOR_EACH_TREE_AND_SAMPLE: f64 = 48.0;
/// The eigendecomposition of a square matrix, with the solver's working space.
const FOR_EACH_EIGEN_CELL: f64 = 56.0;

/// The bytes that grow with the features, and those that grow with the samples alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MemoryEstimate {
    by_features: f64,
    by_samples: f64,
}

impl MemoryEstimate {
    /// The bytes in all.
    pub fn bytes(self) -> f64 {
        self.by_features + self.by_samples
    }

    /// Refuses an estimate that does not fit, for a table of this `shape`.
    pub fn check(self, memory: Memory, shape: (usize, usize)) -> Result<(), TooLarge> {
        let excess =
            if self.by_samples > self.by_features { Excess::Samples } else { Excess::Features };
        memory.check(self.bytes(), shape, excess)
    }

    /// That of copying and transforming a table.
    pub fn of_table((samples, features): (usize, usize)) -> Self {
        Self { by_features: FOR_EACH_CELL * samples as f64 * features as f64, by_samples: 0.0 }
    }

    /// With room for this many matrices of distances too.
    pub fn with_distances(self, samples: usize, matrices: usize) -> Self {
        self.with_sample_bytes(8.0 * (matrices * pairs::count(samples)) as f64)
    }

    fn with_sample_bytes(self, bytes: f64) -> Self {
        Self { by_samples: self.by_samples + bytes, ..self }
    }

    fn with_feature_bytes(self, bytes: f64) -> Self {
        Self { by_features: self.by_features + bytes, ..self }
    }
}

impl Distance {
    /// The memory that [`Distance::matrix`] takes for a table of this shape.
    pub fn memory_estimate(self, (samples, features): (usize, usize)) -> MemoryEstimate {
        let is_on_branches =
            matches!(self, Self::UniFrac | Self::WeightedUniFrac | Self::GeneralizedUniFrac);
        MemoryEstimate::of_table((samples, features * (1 + usize::from(is_on_branches))))
            .with_distances(samples, 1)
    }
}

impl Method {
    /// The memory that it takes for a study that has been filtered, on the current thread pool.
    pub fn memory_estimate(&self, study: &Study) -> MemoryEstimate {
        let shape @ (samples, features) = study.table().shape();
        let columns = features * (1 + usize::from(study.tree().is_some()));
        let (square, groups) = ((samples as f64).powi(2), study.outcome().groups());
        let log_ratios = |features| {
            groups.as_ref().map_or(0.0, |groups| {
                Dcv::memory(samples, features, groups.partition().level_count())
            })
        };
        let forests = |options: &ForestOptions, count: f64| {
            let by_features = count * FOR_EACH_PREDICTOR * samples as f64 * columns as f64;
            let trees = importance_trees(options.trees) as f64;
            MemoryEstimate {
                by_features,
                by_samples: FOR_EACH_TREE_AND_SAMPLE * samples as f64 * trees,
            }
        };
        match self {
            Self::Omnibus { forest } => forests(forest, 1.5)
                .with_distances(samples, 1)
                .with_feature_bytes(log_ratios(features.min(MOST_LOG_RATIO_FEATURES))),
            Self::SelEnergy(_) => MemoryEstimate::of_table(shape)
                .with_feature_bytes(log_ratios(features))
                .with_distances(samples, 2 * rayon::current_num_threads()),
            Self::Forest(options) => forests(
                &options.forest,
                if options.predictors == Predictors::Both { 2.0 } else { 1.0 },
            ),
            // Where there are few features, their log-ratios stand in for the distances.
            Self::Distance(DistanceTest::Permanova, Distance::Aitchison)
                if 2 * features < samples =>
            {
                MemoryEstimate::of_table(shape)
            }
            Self::Distance(DistanceTest::Permdisp, Distance::Aitchison) if features < samples => {
                MemoryEstimate::of_table(shape)
            }
            Self::Distance(DistanceTest::Permanova | DistanceTest::Energy, distance) => {
                distance.memory_estimate(shape)
            }
            Self::Distance(DistanceTest::Anosim, distance) => {
                distance.memory_estimate(shape).with_distances(samples, 1)
            }
            Self::Distance(DistanceTest::Permdisp, distance) => {
                distance.memory_estimate(shape).with_sample_bytes(FOR_EACH_EIGEN_CELL * square)
            }
            Self::Score(ratiomics_score::Test::Mispu) => {
                MemoryEstimate::of_table((samples, columns))
            }
            // Each of up to five kernels keeps its coordinates.
            Self::Score(_) => MemoryEstimate::of_table((samples, columns + features))
                .with_sample_bytes((FOR_EACH_EIGEN_CELL + 5.0 * 8.0) * square),
        }
    }
}
