use rand::RngExt;
use rand::seq::SliceRandom;
use ratiomics_core::{Generator, Matrix, Partition, Scenario, Seed, Variable};
use ratiomics_dataset::Dataset;

use crate::SimulateError;
use crate::data::{COVARIATE, STRATUM, SUBJECT, labels, numbered, study, two_groups};
use crate::draw::{coalescent, multinomial, normal, proportions};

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
    /// Independent samples, with a covariate that acts on both the outcome and every feature.
    Confounded,
    /// Independent samples, whose depth rises with the outcome: fourfold between the groups.
    UnequalDepth,
}

/// Sparse counts in which the groups do not differ, but something that goes with them does. A test that ignores
/// them rejects far too often.
#[derive(Clone, Copy, Debug)]
pub struct StructuredNull {
    structure: Structure,
    features: usize,
    is_continuous: bool,
}

impl StructuredNull {
    /// Takes the number of features.
    pub fn new(structure: Structure, features: usize) -> Result<Self, SimulateError> {
        SimulateError::check_count("features", 4, features)?;
        Ok(Self { structure, features, is_continuous: false })
    }

    /// Replaces the groups by a number: 2 in group B, plus standard normal noise. A subject with one
    /// group keeps one number.
    pub fn continuous(self) -> Self {
        Self { is_continuous: true, ..self }
    }

    /// For each stratum or subject, its size and how many of its samples are in group B.
    fn clusters(&self, generator: &mut Generator) -> Vec<(usize, usize)> {
        match self.structure {
            Structure::Free | Structure::Confounded | Structure::UnequalDepth => vec![(60, 20)],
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
    type Data = Dataset;
    type Truth = ();

    fn generate(&self, seed: Seed) -> (Dataset, ()) {
        let generator = &mut seed.generator();
        let (mut cluster_of, mut in_b, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        for (cluster, (size, cases)) in self.clusters(generator).into_iter().enumerate() {
            cluster_of.extend(std::iter::repeat_n(cluster, size));
            in_b.extend((0..size).map(|sample| sample < cases));
            let shared = (cases % size == 0).then(|| normal(generator));
            numbers.extend((0..size).map(|sample| {
                2.0 * f64::from(sample < cases) + shared.unwrap_or_else(|| normal(generator))
            }));
        }
        let clusters = Partition::new(&cluster_of);

        let mut z = vec![0.0; in_b.len()];
        if self.structure == Structure::Confounded {
            z.fill_with(|| normal(generator));
            in_b = z
                .iter()
                .map(|z| generator.random::<f64>() * (1.0 + (0.5 - z).exp()) < 1.0)
                .collect();
            numbers = z.iter().map(|z| z + normal(generator)).collect();
        }
        let means = Vec::from_iter(
            (0..self.features).map(|_| (2.0 * normal(generator), 0.5 * normal(generator))),
        );
        let effects =
            Matrix::from_fn(clusters.level_count(), self.features, |_, _| normal(generator));
        let logs = Matrix::from_fn(in_b.len(), self.features, |sample, feature| {
            means[feature].0
                + means[feature].1 * z[sample]
                + effects[(cluster_of[sample], feature)]
                + normal(generator)
        });
        let (proportions, mut counts) =
            (proportions(&logs), Matrix::zeros(in_b.len(), self.features));
        for sample in 0..in_b.len() {
            let doublings =
                if self.is_continuous { numbers[sample] } else { 2.0 * f64::from(in_b[sample]) };
            let factor = if self.structure == Structure::UnequalDepth {
                (doublings - 2.0).exp2()
            } else {
                1.0
            };
            multinomial(
                proportions.row(sample),
                (factor * generator.random_range(1000.0..4000.0)).ceil() as u64,
                counts.row_mut(sample),
                generator,
            );
        }

        let outcome =
            if self.is_continuous { Variable::Continuous(numbers) } else { two_groups(in_b) };
        let design = match self.structure {
            Structure::Free | Structure::UnequalDepth => None,
            Structure::Confounded => Some((COVARIATE, Variable::Continuous(z))),
            Structure::Strata => Some((STRATUM, labels(&clusters))),
            Structure::Subjects | Structure::MixedSubjects => Some((SUBJECT, labels(&clusters))),
        };
        let data = study(numbered(counts), outcome, design);
        (Dataset { tree: Some(coalescent(data.table.features(), generator)), ..data }, ())
    }
}
