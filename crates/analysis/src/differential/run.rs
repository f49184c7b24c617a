//! Testing every feature against each term.

use std::collections::{BTreeMap, BTreeSet};

use ratiomics_core::{CountTable, Matrix, Variable};
use ratiomics_dataset::{Dataset, Needs, Taxonomy};
use ratiomics_differential::{FeatureTest, Reads, q_values};
use ratiomics_omnibus::{AnalysisError, MemoryEstimate, Study};
use ratiomics_permute::{PermuteError, Plan, Terms};
use ratiomics_transform::closure;

use super::clades::clades;
use super::contrast::References;
use super::request::DifferentialRequest;
use super::result::{Difference, DifferentialResult, TermDifferences};
use crate::reads::{counts, detection_limit};
use crate::request::usable;
use crate::roles::{check_roles, doubtful_covariates, each_term};
use crate::test::scheme;
use crate::{Context, Error, Features, Header, OptionError, OutcomeSummary, Request};

/// A profile is taken as reads, of which its detection limit is one, and which number at least this many.
const LEAST_PROFILE_READS: f64 = 10_000.0;

impl Request for DifferentialRequest {
    type Output = DifferentialResult;

    fn check(&self) -> Result<(), OptionError> {
        check_roles(&self.roles)?;
        let tested = self
            .roles
            .formula
            .as_ref()
            .map_or(std::slice::from_ref(&self.roles.outcome), |formula| formula.variables());
        let is_tested =
            |column: &String| tested.iter().any(|name| name.eq_ignore_ascii_case(column));
        OptionError::check_rules([
            (
                !self.reference_levels.keys().all(is_tested),
                "reference_level",
                "must name the outcome, or a column of the formula",
            ),
            (
                !(19..=100_000).contains(&self.permutations),
                "permutations",
                "must be from 19 to 100000",
            ),
        ])
    }

    fn needs(&self) -> Needs {
        Needs { columns: self.roles.columns(), min_prevalence: self.min_prevalence }
    }

    fn run(&self, data: &Dataset, context: &Context) -> Result<DifferentialResult, Error> {
        let (data, mut dropped) = usable(self, data)?;
        let (samples, features) = data.table.shape();
        let needed = self.min_prevalence.of(samples).max(1);
        let (kept, rare): (Vec<_>, Vec<_>) = data
            .table
            .features()
            .iter()
            .zip(data.table.occurrences())
            .partition(|(_, seen)| *seen >= needed);
        let [kept, rare] = [kept, rare]
            .map(|features| Vec::from_iter(features.into_iter().map(|(id, _)| id.clone())));
        if kept.len() < 2 {
            return Err(Error::OneFeature);
        }
        // Each tested column is held several times over, and has a score under each permutation.
        let columns = kept.len() * (1 + usize::from(data.tree.is_some()));
        MemoryEstimate::of_table((samples + self.permutations / 4, features + 2 * columns))
            .check(context.memory, (samples, features))?;
        dropped.add_filtered(&rare, needed, &[]);
        dropped.notes.extend(
            doubtful_covariates(&self.roles, &data)?
                .into_iter()
                .filter_map(|covariate| covariate.note),
        );

        let job =
            Job { request: self, context, kept: kept.iter().collect(), taxonomy: &data.taxonomy };
        let (terms, not_tested) =
            each_term(&self.roles, &data, |name, study| job.term(name, &study))?;
        let tested =
            terms[0].tested.iter().flat_map(|(study, _)| data.table.samples_not_in(study.table()));
        let shallow = Vec::from_iter(tested);
        dropped.add_samples(&shallow, "has too few reads to rarefy");
        Ok(DifferentialResult {
            header: Header::new("differential"),
            samples: samples - shallow.len(),
            features: kept.len(),
            permutations: self.permutations,
            min_prevalence: self.min_prevalence.get(),
            seed: self.seed,
            terms,
            not_tested,
            dropped,
            kept: Features::new(&kept, &data.taxonomy),
        })
    }
}

struct Job<'a> {
    request: &'a DifferentialRequest,
    context: &'a Context<'a>,
    kept: BTreeSet<&'a String>,
    taxonomy: &'a Taxonomy,
}

/// What is tested: each feature that was kept, and then each clade.
struct Units {
    names: Vec<String>,
    members: Vec<Vec<usize>>,
    features: usize,
}

/// The tests of all [`Units`], and the name of each of their effects.
type Tests = (Vec<FeatureTest>, Vec<String>);

impl Job<'_> {
    fn term(&self, name: &str, study: &Study) -> Result<TermDifferences, AnalysisError> {
        let (request, references) = (self.request, References(&self.request.reference_levels));
        let (study, depth) = study.guarded(request.rarefy, request.seed)?;
        let (table, outcome) = (study.table(), study.outcome().variable());
        let common = Vec::from_iter(
            (0..table.features().len())
                .filter(|&feature| self.kept.contains(&table.features()[feature])),
        );
        let own = common.iter().map(|&feature| (table.features()[feature].clone(), vec![feature]));
        let (names, members) =
            own.chain(clades(table, &common, self.taxonomy, study.tree())?).unzip();
        let units = Units { names, members, features: common.len() };

        let (mut whole, columns) = self.test(name, &study, &units)?;
        units.adjust(std::slice::from_mut(&mut whole))?;
        let levels = if study.interaction().is_none() {
            references.levels(name, outcome).map_err(PermuteError::from)?
        } else {
            Vec::new()
        };
        let pairs =
            if levels.len() > 2 { self.pairs(name, &study, &levels, &units)? } else { Vec::new() };

        let rows_of = |unit: usize| {
            let members = units.members[unit].iter().filter(|_| unit >= units.features);
            let blank = Difference {
                feature: units.names[unit].clone(),
                level: None,
                log2_fold_change: None,
                interval: None,
                p_value: None,
                q_value: None,
                prevalence: prevalence(table, &units.members[unit], outcome),
                members: members.map(|&feature| table.features()[feature].clone()).collect(),
            };
            let tested = |test: &FeatureTest| Difference {
                p_value: Some(test.p_value),
                q_value: Some(test.q_value),
                ..blank.clone()
            };
            let measured =
                |row: Difference, test: &FeatureTest, column: usize, level: Option<&String>| {
                    let effect = test.effects[column];
                    Difference {
                        level: level.cloned(),
                        log2_fold_change: Some(effect.log2_fold_change),
                        interval: Some(effect.interval),
                        ..row
                    }
                };
            let (test, is_interaction) = (&whole[unit], study.interaction().is_some());
            if levels.len() <= 2 && columns.len() == 1 {
                return vec![measured(
                    tested(test),
                    test,
                    0,
                    levels.get(1).or(columns.first().filter(|_| is_interaction)),
                )];
            }
            let of_pairs = pairs
                .iter()
                .map(|(level, tests)| measured(tested(&tests[unit]), &tests[unit], 0, Some(level)));
            let of_columns = columns.iter().enumerate().filter(|_| is_interaction);
            let of_columns =
                of_columns.map(|(column, name)| measured(blank.clone(), test, column, Some(name)));
            // A level is found only where the term is.
            let gated = |row: Difference| Difference {
                q_value: row.q_value.map(|q| q.max(test.q_value)),
                ..row
            };
            [tested(test)].into_iter().chain(of_pairs.map(gated)).chain(of_columns).collect()
        };
        let [(differences, features_found), (clades, clades_found)] =
            [0..units.features, units.features..whole.len()].map(|range| {
                let mut order = Vec::from_iter(range);
                order.sort_by(|&one, &other| {
                    whole[one]
                        .q_value
                        .total_cmp(&whole[other].q_value)
                        .then(whole[one].p_value.total_cmp(&whole[other].p_value))
                });
                let rows = Vec::from_iter(order.into_iter().map(rows_of));
                let found = rows.iter().filter(|rows| rows[0].is_found()).count();
                (rows.concat(), found)
            });
        Ok(TermDifferences {
            term: name.into(),
            outcome: OutcomeSummary::of_study(name, &study),
            reference_level: levels.first().cloned(),
            covariates: study
                .covariates()
                .iter()
                .flat_map(|own| own.iter())
                .map(|(name, _)| name.into())
                .collect(),
            scheme: scheme(&study, &study.hypothesis(Terms::Cubic)?, false),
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
            match guarded.and_then(|(pair, _)| self.test(name, &pair, units)) {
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

    fn test(&self, name: &str, study: &Study, units: &Units) -> Result<Tests, AnalysisError> {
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

        let hypothesis = study.hypothesis(Terms::Cubic)?;
        let (contrast, columns) = References(&request.reference_levels)
            .contrast(name, study, &hypothesis)
            .map_err(PermuteError::from)?;
        let plan = Plan {
            permutations: request.permutations,
            seed: request.seed,
            progress: self.context.progress,
        };
        Ok((ratiomics_differential::test(&reads, &contrast, &plan)?, columns))
    }
}

impl Units {
    /// Gives some comparisons their q-values together. The false discovery rate then holds among the
    /// features, among the clades, and among both.
    fn adjust(&self, comparisons: &mut [Vec<FeatureTest>]) -> Result<(), PermuteError> {
        comparisons.iter_mut().flatten().for_each(|test| test.q_value = 0.0);
        for range in [0..self.names.len(), 0..self.features, self.features..self.names.len()] {
            let adjusted = q_values(comparisons.iter().flat_map(|tests| &tests[range.clone()]))?;
            let tests = comparisons.iter_mut().flat_map(|tests| &mut tests[range.clone()]);
            tests.zip(adjusted).for_each(|(test, q)| test.q_value = test.q_value.max(q));
        }
        Ok(())
    }
}

/// The proportion of each group's samples that have any of the `features`.
fn prevalence(table: &CountTable, features: &[usize], outcome: &Variable) -> BTreeMap<String, f64> {
    let has = table
        .values()
        .rows()
        .map(|row| f64::from(features.iter().any(|&feature| row[feature] > 0.0)));
    match outcome {
        Variable::Categorical(factor) => {
            factor.levels().iter().cloned().zip(factor.partition().means(has)).collect()
        }
        Variable::Continuous(values) => {
            [("all".into(), has.sum::<f64>() / values.len() as f64)].into()
        }
    }
}
