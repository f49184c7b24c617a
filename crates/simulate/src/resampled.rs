use rand::RngExt;
use rand::seq::{SliceRandom, index};
use ratiomics_core::{Generator, Matrix, Scenario, Seed, Variable, summary};
use ratiomics_dataset::Dataset;

use crate::data::{COVARIATE, study, two_groups};
use crate::draw::normal;
use crate::{SimulateError, Template};

/// The features that carry a signal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Taxa {
    /// The clade at this node of the template's tree.
    Lineage(usize),
    /// This proportion of the features, at random. In a sum, each is divided by its mean count.
    Random(f64),
}

/// How the community acts on the outcome. Each sum is standardised.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Signal {
    /// Not at all: the paper's S0.
    #[default]
    None,
    /// Through the sum of some counts: S1, S2 and S5.
    Linear(Taxa),
    /// Through the sum of their log₂(count + 1): S3.
    Logarithmic(Taxa),
    /// Through the product of two sums: S4. Random sets do not overlap.
    Interaction(Taxa, Taxa),
}

/// A covariate z that acts on the outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confounding {
    /// z is noise, and adds z + N(0, 9).
    Independent,
    /// z is the standardised sum of this clade plus noise, and adds z + N(0, 9).
    Lineage(usize),
    /// The same z, but it adds z² − 2 + N(0, 1). Not in the paper.
    Curved(usize),
    /// The same z, but it adds z + N(0, 1), which ties it closely to the outcome. Not in the paper.
    Strong(usize),
}

/// The settings of a [`Resampled`] scenario. The default is a binary null of 50 samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resampling {
    /// The number of samples, drawn without replacement.
    pub samples: usize,
    /// Whether the outcome is Bernoulli(logistic(η)), or else 10 + η + N(0, 1).
    pub is_binary: bool,
    /// The signal, which enters η.
    pub signal: Signal,
    /// The factor of the signal: the paper's β.
    pub effect: f64,
    /// A covariate, whose noise takes the place of a continuous outcome's.
    pub confounding: Option<Confounding>,
    /// This many samples have their counts shuffled among the features, after the outcome is drawn.
    pub outliers: usize,
}

impl Default for Resampling {
    fn default() -> Self {
        Self {
            samples: 50,
            is_binary: true,
            signal: Signal::None,
            effect: 0.0,
            confounding: None,
            outliers: 0,
        }
    }
}

/// The scenarios of the RFtest paper: real samples, and an outcome made from them. The truth lists
/// the features that carry the signal. One seed gives the same samples and noise at every effect.
#[derive(Clone, Copy, Debug)]
pub struct Resampled<'a> {
    template: &'a Template,
    settings: Resampling,
}

impl<'a> Resampled<'a> {
    /// Checks the settings against the template.
    pub fn new(template: &'a Template, settings: Resampling) -> Result<Self, SimulateError> {
        SimulateError::check_count("samples", settings.outliers.max(4), settings.samples)?;
        SimulateError::check_count(
            "samples in the template",
            settings.samples,
            template.table().samples().len(),
        )?;
        let mut taxa = match settings.signal {
            Signal::None => vec![],
            Signal::Linear(taxa) | Signal::Logarithmic(taxa) => vec![taxa],
            Signal::Interaction(one, other) => vec![one, other],
        };
        taxa.extend(settings.confounding.and_then(Confounding::lineage).map(Taxa::Lineage));
        let is_valid = |taxa: &Taxa| match *taxa {
            Taxa::Lineage(node) => node < template.tree().nodes().len(),
            Taxa::Random(proportion) => (0.0..=0.5).contains(&proportion),
        };
        if !taxa.iter().all(is_valid) || !crate::error::is_valid_effect(settings.effect) {
            return Err(SimulateError::InvalidSignal);
        }
        Ok(Self { template, settings })
    }
}

impl Confounding {
    fn lineage(self) -> Option<usize> {
        match self {
            Self::Independent => None,
            Self::Lineage(node) | Self::Curved(node) | Self::Strong(node) => Some(node),
        }
    }
}

/// One draw of samples, with the features that are present in it.
struct Draw<'a> {
    template: &'a Template,
    features: Vec<usize>,
    counts: Matrix,
    /// The columns that no random set has taken yet, in random order.
    unused: Vec<usize>,
}

impl Draw<'_> {
    fn columns(&mut self, taxa: Taxa) -> Vec<usize> {
        let all = self.features.len();
        match taxa {
            Taxa::Lineage(node) => {
                (0..all).filter(|&j| self.template.is_within(self.features[j], node)).collect()
            }
            Taxa::Random(proportion) => self
                .unused
                .drain(..self.unused.len().min((proportion * all as f64).round() as usize))
                .collect(),
        }
    }

    /// The standardised sum over `taxa`, whose columns are added to `used`.
    fn sum(&mut self, taxa: Taxa, is_logarithmic: bool, used: &mut Vec<usize>) -> Vec<f64> {
        let mut sums = vec![0.0; self.counts.row_count()];
        for column in self.columns(taxa) {
            let mean = self.counts.column(column).sum::<f64>() / sums.len() as f64;
            let term = |count: f64| match taxa {
                _ if is_logarithmic => (count + 1.0).log2(),
                Taxa::Lineage(_) => count,
                Taxa::Random(_) => count / mean,
            };
            sums.iter_mut()
                .zip(self.counts.column(column))
                .for_each(|(sum, count)| *sum += term(count));
            used.push(column);
        }
        summary::standardise(&mut sums);
        sums
    }

    fn covariate(&mut self, confounding: Confounding, generator: &mut Generator) -> Vec<f64> {
        let mut z = Vec::from_iter((0..self.counts.row_count()).map(|_| normal(generator)));
        summary::standardise(&mut z);
        if let Some(node) = confounding.lineage() {
            z.iter_mut()
                .zip(self.sum(Taxa::Lineage(node), false, &mut Vec::new()))
                .for_each(|(z, sum)| *z += sum);
        }
        z
    }
}

impl Scenario for Resampled<'_> {
    type Data = Dataset;
    type Truth = Vec<usize>;

    fn generate(&self, seed: Seed) -> (Dataset, Vec<usize>) {
        let (Resampling { samples, is_binary, effect, .. }, pool) =
            (self.settings, self.template.table());
        let generator = &mut seed.generator();
        let rows = index::sample(generator, pool.samples().len(), samples).into_vec();
        let features = Vec::from_iter(
            (0..pool.features().len())
                .filter(|&j| rows.iter().any(|&i| pool.values()[(i, j)] > 0.0)),
        );
        let mut unused = Vec::from_iter(0..features.len());
        unused.shuffle(generator);
        let mut draw = Draw {
            template: self.template,
            counts: pool.values().select(&rows, &features),
            features,
            unused,
        };

        let mut truth = Vec::new();
        let signal = match self.settings.signal {
            Signal::None => vec![0.0; samples],
            Signal::Linear(taxa) => draw.sum(taxa, false, &mut truth),
            Signal::Logarithmic(taxa) => draw.sum(taxa, true, &mut truth),
            Signal::Interaction(one, other) => {
                let [one, other] = [one, other].map(|taxa| draw.sum(taxa, false, &mut truth));
                one.iter().zip(other).map(|(one, other)| one * other).collect()
            }
        };
        truth.sort_unstable();
        let covariate =
            self.settings.confounding.map(|kind| (kind, draw.covariate(kind, generator)));
        let predictors = Vec::from_iter((0..samples).map(|sample| {
            let noise = normal(generator);
            effect * signal[sample]
                + match &covariate {
                    None => {
                        if is_binary {
                            0.0
                        } else {
                            noise
                        }
                    }
                    Some((Confounding::Curved(_), z)) => z[sample].powi(2) - 2.0 + noise,
                    Some((Confounding::Strong(_), z)) => z[sample] + noise,
                    Some((_, z)) => z[sample] + 3.0 * noise,
                }
        }));
        let outcome = match is_binary {
            true => two_groups(
                predictors.iter().map(|eta| generator.random::<f64>() * (1.0 + (-eta).exp()) < 1.0),
            ),
            false => Variable::Continuous(predictors.iter().map(|eta| 10.0 + eta).collect()),
        };
        (0..self.settings.outliers)
            .for_each(|sample| draw.counts.row_mut(sample).shuffle(generator));

        let table =
            pool.select(&rows, &draw.features).and_then(|table| table.with_values(draw.counts));
        let covariate = covariate.map(|(_, z)| (COVARIATE, Variable::Continuous(z)));
        let data = study(table.expect("the pool's samples hold reads"), outcome, covariate);
        (Dataset { tree: Some(self.template.tree().clone()), ..data }, truth)
    }
}
