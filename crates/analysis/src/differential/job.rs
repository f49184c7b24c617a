//! Testing every feature and clade against one term.

use std::collections::BTreeSet;

use ratiomics_core::{Matrix, Variable};
use ratiomics_dataset::Taxonomy;
use ratiomics_differential::{FeatureTest, Reads};
use ratiomics_omnibus::{AnalysisError, Study};
use ratiomics_permute::{NullHypothesis, PermuteError, Plan, Terms};
use ratiomics_transform::closure;

use super::contrast::References;
use super::request::DifferentialRequest;
use super::result::TermDifferences;
use super::rows::Tests;
use super::units::Units;
use crate::reads::{counts, detection_limit};
use crate::test::scheme;
use crate::{Context, OutcomeSummary};

/// A profile is taken as reads, of which its detection limit is one, and which number at least this many.
const LEAST_PROFILE_READS: f64 = 10_000.0;

/// What the tests of all terms share.
pub struct Job<'a> {
    pub request: &'a DifferentialRequest,
    pub context: &'a Context<'a>,
    pub kept: BTreeSet<&'a String>,
    pub taxonomy: &'a Taxonomy,
}

impl Job<'_> {
    pub fn term(&self, name: &str, study: &Study) -> Result<TermDifferences, AnalysisError> {
        let (study, depth) = study.guarded(self.request.rarefy, self.request.seed)?;
        let units = Units::new(&study, &self.kept, self.taxonomy)?;
        let hypothesis = study.hypothesis(Terms::Cubic)?;
        let (mut whole, columns) = self.test(name, &study, &hypothesis, &units)?;
        units.adjust(std::slice::from_mut(&mut whole))?;
        let levels = match study.interaction() {
            Some(_) => Vec::new(),
            None => References(&self.request.reference_levels)
                .levels(name, study.outcome().variable())
                .map_err(PermuteError::from)?,
        };
        let pairs =
            if levels.len() > 2 { self.pairs(name, &study, &levels, &units)? } else { Vec::new() };

        let tests = Tests { study: &study, units: &units, levels: &levels, columns, whole, pairs };
        let (differences, features_found) = tests.rows(0..units.features);
        let (clades, clades_found) = tests.rows(units.features..units.names.len());
        let covariates = study.covariates().into_iter().flat_map(|own| own.iter());
        Ok(TermDifferences {
            term: name.into(),
            outcome: OutcomeSummary::of_study(name, &study),
            reference_level: levels.first().cloned(),
            covariates: covariates.map(|(name, _)| name.into()).collect(),
            scheme: scheme(&study, &hypothesis, false),
            depth: depth.into(),
            features_found,
            clades_found: (!clades.is_empty()).then_some(clades_found),
            differences,
            clades,
            tested: Some((study, depth)),
        })
    }

    /// Each level against the first, on their own samples. A pair that cannot be tested is left out.
    fn pairs(
        &self,
        name: &str,
        study: &Study,
        levels: &[String],
        units: &Units,
    ) -> Result<Vec<(String, Vec<FeatureTest>)>, AnalysisError> {
        let Variable::Categorical(factor) = study.outcome().variable() else {
            return Ok(Vec::new());
        };
        let (mut names, mut tests) = (Vec::new(), Vec::new());
        for level in &levels[1..] {
            let is_in_pair = |&sample: &usize| {
                [level, &levels[0]].iter().any(|own| factor.label(sample) == *own)
            };
            let pair = study
                .select(&Vec::from_iter((0..study.table().samples().len()).filter(is_in_pair)))?;
            let guarded = pair.guarded(self.request.rarefy, self.request.seed);
            let test = |(pair, _): (Study, _)| {
                self.test(name, &pair, &pair.hypothesis(Terms::Cubic)?, units)
            };
            match guarded.and_then(test) {
                Ok((own, _)) => {
                    names.push(level.clone());
                    tests.push(own);
                }
                Err(error) if error.is_cancellation() => return Err(error),
                Err(_) => {}
            }
        }
        units.adjust(&mut tests)?;
        Ok(names.into_iter().zip(tests).collect())
    }

    /// The test of each unit, and the name of each of its effects.
    fn test(
        &self,
        name: &str,
        study: &Study,
        hypothesis: &NullHypothesis,
        units: &Units,
    ) -> Result<(Vec<FeatureTest>, Vec<String>), AnalysisError> {
        let (request, table) = (self.request, study.table());
        let reads = match counts(table, request.seed)? {
            Some(counts) => counts.into_inner().2,
            None => {
                let total = detection_limit(table)?.recip().max(LEAST_PROFILE_READS);
                closure(table)?.map(|proportion| total * proportion)
            }
        };
        let sum = |sample: usize, unit: usize| {
            units.members[unit].iter().map(|&feature| reads[(sample, feature)]).sum()
        };
        let counts = Matrix::from_fn(reads.row_count(), units.names.len(), sum);
        let depths = reads.row_sums();
        drop(reads);
        let reads = Reads { counts: &counts, sums: units.names.len() - units.features, depths };

        let (contrast, columns) = References(&request.reference_levels)
            .contrast(name, study, hypothesis)
            .map_err(PermuteError::from)?;
        let plan = Plan {
            permutations: request.permutations,
            seed: request.seed,
            progress: self.context.progress,
        };
        Ok((ratiomics_differential::test(&reads, &contrast, &plan)?, columns))
    }
}
