use rand::RngExt;
use rand::seq::SliceRandom;
use ratiomics_core::{Generator, Matrix, Partition, Scenario, Seed};

use crate::data::two_groups;
use crate::draw::{multinomial, normal, proportions};
use crate::{SimulateError, Simulated};

/// How the 60 samples of a [`StructuredNull`] depend on each other. Groups are always unequal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    /// Independent samples, 20 against 40.
    Free,
    /// Three strata of 12, 18 and 30 samples, in which group B makes up 3/4, 1/3 and 1/6.
    Strata,
    /// Twenty subjects of one to five samples, of which seven are in group B.
    Subjects,
    /// The same subjects, but the eight largest have samples in both groups.
    MixedSubjects,
}

/// Sparse counts in which the groups do not differ, but strata or subjects do. A test that ignores
/// them rejects far too often.
#[derive(Clone, Copy, Debug)]
pub struct StructuredNull {
    structure: Structure,
    features: usize,
}

impl StructuredNull {
    /// Takes the number of features.
    pub fn new(structure: Structure, features: usize) -> Result<Self, SimulateError> {
        SimulateError::check_count("features", 4, features)?;
        Ok(Self { structure, features })
    }

    /// For each stratum or subject, its size and how many of its samples are in group B.
    fn clusters(&self, generator: &mut Generator) -> Vec<(usize, usize)> {
        match self.structure {
            Structure::Free => vec![(60, 20)],
            Structure::Strata => vec![(12, 9), (18, 6), (30, 5)],
            Structure::Subjects | Structure::MixedSubjects => {
                let constant = if self.structure == Structure::Subjects { 20 } else { 12 };
                let mut in_b = Vec::from_iter((0..constant).map(|subject| subject % 3 == 0));
                in_b.shuffle(generator);
                let cluster = |subject: usize| {
                    let size = 1 + subject / 4;
                    (size, in_b.get(subject).map_or(size / 3, |&in_b| size * usize::from(in_b)))
                };
                (0..20).map(cluster).collect()
            }
        }
    }
}

impl Scenario for StructuredNull {
    type Data = Simulated;
    type Truth = ();

    fn generate(&self, seed: Seed) -> (Simulated, ()) {
        let generator = &mut seed.generator();
        let (mut cluster_of, mut in_b) = (Vec::new(), Vec::new());
        for (cluster, (size, cases)) in self.clusters(generator).into_iter().enumerate() {
            cluster_of.extend(std::iter::repeat_n(cluster, size));
            in_b.extend((0..size).map(|sample| sample < cases));
        }
        let clusters = Partition::new(&cluster_of);

        let means = Vec::from_iter((0..self.features).map(|_| 2.0 * normal(generator)));
        let effects =
            Matrix::from_fn(clusters.part_count(), self.features, |_, _| normal(generator));
        let logs = Matrix::from_fn(in_b.len(), self.features, |sample, feature| {
            means[feature] + effects[(cluster_of[sample], feature)] + normal(generator)
        });
        let counts = proportions(&logs).map_rows(self.features, |proportions, counts| {
            multinomial(proportions, generator.random_range(1000..4000), counts, generator);
        });

        let mut data = Simulated::new(counts, two_groups(in_b));
        match self.structure {
            Structure::Free => {}
            Structure::Strata => data.strata = Some(clusters),
            Structure::Subjects | Structure::MixedSubjects => data.subjects = Some(clusters),
        }
        (data, ())
    }
}
