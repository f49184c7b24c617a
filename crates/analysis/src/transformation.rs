//! A rarefied, filtered, zero-replaced or log-ratio table.

use std::borrow::Cow;
use std::num::NonZeroU64;

use ratiomics_core::{CountTable, Excess, Matrix, Seed, choice, pairs};
use ratiomics_dataset::{Dataset, Needs};
use ratiomics_omnibus::MemoryEstimate;
use ratiomics_transform::{Prevalence, Prior, Reference, ZeroReplacement, closure, rarefy};
use serde::{Deserialize, Serialize};

use crate::request::usable;
use crate::{Context, Dropped, Error, Features, Header, OptionError, Request, Table, Tables};

choice! {
    /// What the new table holds.
    pub enum Transform {
        /// Centred log-ratios.
        Clr = "clr",
        /// Additive log-ratios, over a reference feature.
        Alr = "alr",
        /// Isometric log-ratios, in the Helmert basis.
        Ilr = "ilr",
        /// The log-ratio of every pair of features.
        Pairwise = "pairwise",
        /// Each sample divided by its total.
        Proportions = "proportions",
        /// The values as they are, after rarefying and filtering.
        Counts = "counts",
    }
}

choice! {
    /// How zeros are replaced.
    pub enum Zeros {
        /// By the smallest proportion in the table.
        Multiplicative = "multiplicative",
        /// Bayesian-multiplicative, with the geometric prior.
        Gbm = "gbm",
        /// Bayesian-multiplicative, with the square-root prior.
        Sq = "sq",
        /// Bayesian-multiplicative, with the Bayes–Laplace prior.
        Bl = "bl",
        /// By 0.65 of half a read.
        Czm = "czm",
        /// Add 0.5 to every count.
        PseudoCount = "pseudo-count",
    }
}

impl Zeros {
    fn replacement(self) -> ZeroReplacement {
        match self {
            Self::Multiplicative => ZeroReplacement::Multiplicative,
            Self::Gbm => ZeroReplacement::Bayesian(Prior::Geometric),
            Self::Sq => ZeroReplacement::Bayesian(Prior::SquareRoot),
            Self::Bl => ZeroReplacement::Bayesian(Prior::BayesLaplace),
            Self::Czm => ZeroReplacement::Bayesian(Prior::CountZero),
            Self::PseudoCount => ZeroReplacement::PseudoCount(0.5),
        }
    }
}

/// Asks for a transformed table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TransformRequest {
    /// What the new table holds.
    pub transform: Transform,
    /// How to replace zeros. By default multiplicatively for log-ratios, and otherwise not at all.
    pub zeros: Option<Zeros>,
    /// The denominator of additive log-ratios. By default the feature that most samples have.
    pub reference: Option<String>,
    /// The filter of rare features.
    pub min_prevalence: Prevalence,
    /// First rarefies every sample to this many reads, and drops those that have fewer.
    pub rarefy: Option<NonZeroU64>,
    /// The seed of that.
    pub seed: Seed,
}

/// The answer to a [`TransformRequest`]. Its tables are `table`, `taxonomy` and `dropped`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TransformResult {
    /// The versions.
    #[serde(flatten)]
    pub header: Header,
    /// What the new table holds.
    pub transform: Transform,
    /// How zeros were replaced.
    pub zeros: Option<Zeros>,
    /// The number of samples.
    pub samples: usize,
    /// The number of features that passed the filter.
    pub features: usize,
    /// The seed of any rarefying.
    pub seed: Seed,
    /// What was left out.
    #[serde(flatten)]
    pub dropped: Dropped,
    /// The features that passed the filter.
    #[serde(skip)]
    pub kept: Features,
    /// The samples' IDs.
    #[serde(skip)]
    pub sample_ids: Vec<String>,
    /// The name of each feature, ratio or axis of the new table.
    #[serde(skip)]
    pub names: Vec<String>,
    /// A row for each of those names, and a column for each sample.
    #[serde(skip)]
    pub values: Matrix,
}

impl Request for TransformRequest {
    type Output = TransformResult;

    fn check(&self) -> Result<(), OptionError> {
        OptionError::check_reference(self.reference.as_deref(), self.transform == Transform::Alr)
    }

    fn needs(&self) -> Needs {
        // Rarefying needs all of a sample's reads.
        let min_prevalence =
            if self.rarefy.is_some() { Prevalence::ANY } else { self.min_prevalence };
        Needs { min_prevalence, ..Needs::default() }
    }

    fn run(&self, data: &Dataset, context: &Context) -> Result<TransformResult, Error> {
        let (data, mut dropped) = usable(self, data)?;
        let mut table = Cow::Borrowed(&data.table);
        MemoryEstimate::of_table(table.shape()).check(context.memory, table.shape())?;
        if let Some(depth) = self.rarefy {
            let (rarefied, _) =
                context.step("Rarefying", || Ok(rarefy(&table, depth.get(), self.seed)?))?;
            dropped.add_samples(
                table.samples_not_in(&rarefied),
                &format!("has fewer than {depth} reads"),
            );
            table = Cow::Owned(rarefied);
        }
        let table = dropped.filter(&table, self.min_prevalence)?.table;
        let (names, values) = context.step("Transforming", || self.transformed(&table, context))?;
        Ok(TransformResult {
            header: Header::new("transform"),
            transform: self.transform,
            zeros: self.zeros(),
            samples: table.samples().len(),
            features: table.features().len(),
            seed: self.seed,
            dropped,
            kept: Features::new(table.features(), &data.taxonomy),
            sample_ids: table.samples().to_vec(),
            names,
            values: values.transposed(),
        })
    }
}

impl TransformRequest {
    fn zeros(&self) -> Option<Zeros> {
        let takes_logarithms =
            !matches!(self.transform, Transform::Counts | Transform::Proportions);
        self.zeros.or(takes_logarithms.then_some(Zeros::Multiplicative))
    }

    /// The name of each new column, and the values with samples in rows.
    fn transformed(
        &self,
        table: &CountTable,
        context: &Context,
    ) -> Result<(Vec<String>, Matrix), Error> {
        let (features, count) = (table.features(), table.features().len());
        let composition = match (self.zeros(), self.transform) {
            (None, Transform::Counts) => return Ok((features.to_vec(), table.values().clone())),
            (None, _) => return Ok((features.to_vec(), closure(table)?)),
            _ if count < 2 => return Err(Error::OneFeature),
            (Some(Zeros::PseudoCount), _) if !table.holds_counts() => {
                return Err(Error::PseudoCountOfProportions);
            }
            (Some(zeros), _) => zeros.replacement().apply(table)?,
        };
        let ratios = |ratios: Vec<(usize, usize)>| {
            let name = |&(above, below): &(usize, usize)| {
                format!("{}/{}", features[above], features[below])
            };
            (ratios.iter().map(name).collect(), composition.log_ratios(&ratios))
        };
        Ok(match self.transform {
            Transform::Counts => return Err(Error::ReplacedCounts),
            Transform::Proportions => (features.to_vec(), composition.proportions()),
            Transform::Clr => (features.to_vec(), composition.clr()),
            Transform::Ilr => {
                ((1..count).map(|axis| format!("ilr{axis}")).collect(), composition.ilr())
            }
            Transform::Alr => {
                let rule =
                    self.reference.as_deref().map_or(Reference::MostPrevalent, Reference::Named);
                let reference = rule.find(table)?;
                ratios((0..count).filter(|&j| j != reference).map(|j| (j, reference)).collect())
            }
            Transform::Pairwise => {
                // The values and their transpose, and each ratio's features and name.
                let bytes =
                    pairs::count(count) as f64 * (16.0 * table.samples().len() as f64 + 100.0);
                context.memory.check(bytes, table.shape(), Excess::Features)?;
                ratios(pairs::all(count).collect())
            }
        })
    }
}

impl Tables for TransformResult {
    fn tables(&self) -> Vec<Table<'_>> {
        let values =
            Table::of_matrix("table", "feature", (&self.names, &self.sample_ids), &self.values);
        [values, self.dropped.table()].into_iter().chain(self.kept.table()).collect()
    }
}
