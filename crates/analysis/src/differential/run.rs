//! From a request to its result.

use ratiomics_dataset::{Dataset, Needs};
use ratiomics_omnibus::MemoryEstimate;

use super::job::Job;
use super::request::DifferentialRequest;
use super::result::DifferentialResult;
use crate::request::usable;
use crate::roles::{check_roles, covariate_notes, each_term};
use crate::{Context, Error, Features, Header, OptionError, Request};

impl Request for DifferentialRequest {
    type Output = DifferentialResult;

    fn check(&self) -> Result<(), OptionError> {
        check_roles(&self.roles)?;
        let is_tested = |column: &String| {
            self.roles.tested().iter().any(|name| name.eq_ignore_ascii_case(column))
        };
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
        dropped.notes.extend(covariate_notes(&self.roles, &data)?);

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
