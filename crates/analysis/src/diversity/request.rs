use std::collections::BTreeMap;

use ratiomics_core::{CountTable, Matrix, Seed, Variable, summary};
use ratiomics_dataset::{Dataset, Needs, Roles};
use ratiomics_distance::{Kernel, Permanova, PermanovaTable};
use ratiomics_diversity::indices;
use ratiomics_omnibus::{AnalysisError, Rarefy, Study};
use ratiomics_permute::{Adjustment, Plan, Terms};
use ratiomics_transform::{Prevalence, TransformError};
use serde::{Deserialize, Serialize};

use super::result::{DiversityResult, IndexTest};
use crate::reads::counts;
use crate::request::usable;
use crate::roles::{check_roles, covariate_notes, each_term};
use crate::test::scheme;
use crate::{Context, Error, Header, OptionError, Request};

/// A sample with less than this proportion of the median's reads would set the depth of all others too low.
const SHALLOW: f64 = 0.1;

/// Asks for each sample's diversity, and tests it if there is an outcome or a formula.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DiversityRequest {
    /// The outcome or the formula, and any covariates, strata and subjects.
    pub roles: Option<Roles>,
    /// The number of permutations; 999 by default.
    pub permutations: usize,
    /// The common depth. By default it is the least, once samples with under a tenth of the median are dropped.
    pub rarefy: Rarefy,
    /// The seed of all random draws.
    pub seed: Seed,
}

impl Default for DiversityRequest {
    fn default() -> Self {
        Self {
            roles: None,
            permutations: Plan::default().permutations,
            rarefy: Rarefy::default(),
            seed: Seed::DEFAULT,
        }
    }
}

impl Request for DiversityRequest {
    type Output = DiversityResult;

    fn check(&self) -> Result<(), OptionError> {
        self.roles.iter().try_for_each(check_roles)
    }

    fn needs(&self) -> Needs {
        Needs {
            columns: self.roles.iter().flat_map(Roles::columns).collect(),
            min_prevalence: Prevalence::ANY,
        }
    }

    fn run(&self, data: &Dataset, context: &Context) -> Result<DiversityResult, Error> {
        let (data, mut dropped) = usable(self, data)?;
        let (table, depth) = self.deep_enough(&data.table)?;
        dropped.add_samples(
            data.table.samples_not_in(&table),
            "has too few reads for the common depth",
        );
        let values = context.step("Diversity", || {
            Ok(indices(&table, data.tree.as_ref(), depth).map_err(AnalysisError::from)?)
        })?;
        let data =
            Dataset { tree: data.tree.clone(), metadata: data.metadata.clone(), ..table.into() };
        let (mut tests, mut not_tested) = (Vec::new(), Vec::new());
        if let Some(roles) = &self.roles {
            let data = data.complete_in(&[])?;
            dropped.notes.extend(covariate_notes(roles, &data)?);
            (tests, not_tested) =
                each_term(roles, &data, |name, study| self.test(name, &study, depth, context))?;
        }
        Ok(DiversityResult {
            header: Header::new("diversity"),
            samples: data.table.samples().len(),
            features: data.table.features().len(),
            depth,
            permutations: self.permutations,
            seed: self.seed,
            indices: tests.concat(),
            not_tested,
            dropped,
            sample_ids: data.table.samples().to_vec(),
            values,
        })
    }
}

impl DiversityRequest {
    /// The reads of the samples that reach the common depth, and that depth.
    fn deep_enough(&self, table: &CountTable) -> Result<(CountTable, Option<u64>), Error> {
        let (counts, least) = match (self.rarefy, counts(table, self.seed)?) {
            (Rarefy::Never, _) | (Rarefy::Auto, None) => return Ok((table.clone(), None)),
            (Rarefy::Auto, Some(counts)) => {
                let floor = SHALLOW * summary::median(counts.depths());
                let least = counts
                    .depths()
                    .into_iter()
                    .filter(|&depth| depth >= floor)
                    .fold(f64::MAX, f64::min);
                (counts, least)
            }
            (Rarefy::To(depth), _) => {
                // This names what is wrong with the table or the depth, if anything is.
                ratiomics_transform::rarefy(table, depth.get(), self.seed)?;
                (
                    ratiomics_transform::whole_reads(table, self.seed)?.into_owned(),
                    depth.get() as f64,
                )
            }
        };
        let depths = counts.depths();
        let kept = Vec::from_iter((0..depths.len()).filter(|&sample| depths[sample] >= least));
        Ok((counts.select_samples(&kept).map_err(TransformError::from)?, Some(least as u64)))
    }

    fn test(
        &self,
        name: &str,
        study: &Study,
        depth: Option<u64>,
        context: &Context,
    ) -> Result<Vec<IndexTest>, AnalysisError> {
        // An expectation is less noisy in a deeper sample, and a denoised table lacks the singletons that it allows for.
        let rule = if self.rarefy == Rarefy::Never { Rarefy::Never } else { Rarefy::Auto };
        let (study, check) = study.guarded(rule, self.seed)?;
        let (table, tree) = (study.table(), study.tree());
        let depth =
            depth.map(|depth| table.depths().into_iter().fold(depth as f64, f64::min) as u64);
        let hypothesis = study.hypothesis(Terms::Cubic)?;
        let (outcome, plan) = (
            hypothesis.outcome().variable(),
            Plan { permutations: self.permutations, seed: self.seed, progress: context.progress },
        );

        let (scheme, mut tests) = (scheme(&study, &hypothesis, false), Vec::new());
        for (index, values) in indices(table, tree, depth)? {
            // An index that is the same everywhere differs in its last digits, which must not be tested.
            let unit = summary::mean(&values).max(f64::MIN_POSITIVE) * 1e-9;
            let points = Matrix::new(
                values.len(),
                1,
                values.iter().map(|value| (value / unit).round()).collect(),
            )?;
            let permanova = Permanova::new(Kernel::of_points(&points)?, &hypothesis)?;
            let p_value = permanova.test(PermanovaTable::f_ratio)?.run(&plan)?.p_value(0).get();
            let (group_means, correlation) = match outcome {
                Variable::Categorical(factor) => (factor.means(values.iter().copied()), None),
                Variable::Continuous(numbers) => (
                    BTreeMap::new(),
                    Some(summary::correlation(numbers, &values))
                        .filter(|r| r.is_finite() && study.interaction().is_none()),
                ),
            };
            let observed = permanova.observed();
            tests.push(IndexTest {
                index,
                term: name.into(),
                statistic: observed.f_ratio(),
                r_squared: observed.r_squared(),
                p_value,
                adjusted_p_value: p_value,
                group_means,
                correlation,
                scheme: scheme.clone(),
                tested: Some((study.outcome().variable().clone(), values, check)),
            });
        }
        let adjusted =
            Adjustment::Holm.apply(&Vec::from_iter(tests.iter().map(|test| test.p_value)))?;
        tests.iter_mut().zip(adjusted).for_each(|(test, p)| test.adjusted_p_value = p);
        Ok(tests)
    }
}
