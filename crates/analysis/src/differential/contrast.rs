//! A study's term as the columns that get fold changes.

use std::collections::BTreeMap;

use ratiomics_core::{Partition, Variable};
use ratiomics_dataset::model::{ModelError, ModelMatrix, Term};
use ratiomics_differential::Contrast;
use ratiomics_omnibus::Study;
use ratiomics_permute::NullHypothesis;

use crate::words::sort_naturally;

/// The levels that were chosen as references, by column.
pub struct References<'a>(pub &'a BTreeMap<String, String>);

impl References<'_> {
    /// The variable's levels in natural order, with the reference first.
    pub fn levels(&self, name: &str, variable: &Variable) -> Result<Vec<String>, ModelError> {
        let Variable::Categorical(factor) = variable else { return Ok(Vec::new()) };
        let mut levels = factor.levels().to_vec();
        sort_naturally(&mut levels);
        if let Some((_, level)) =
            self.0.iter().find(|(column, _)| column.eq_ignore_ascii_case(name))
        {
            let place = levels.iter().position(|own| own == level);
            let place = place.ok_or_else(|| ModelError::UnknownLevel {
                term: name.into(),
                level: level.clone(),
                levels: levels.clone(),
            })?;
            levels[..=place].rotate_right(1);
        }
        Ok(levels)
    }

    fn term(&self, name: &str, variable: &Variable) -> Result<Term, ModelError> {
        match variable {
            Variable::Categorical(factor) => {
                Term::with_reference(name, factor, &self.levels(name, variable)?[0])
            }
            Variable::Continuous(_) => Ok(Term::new(name, variable)),
        }
    }

    /// The contrast of the term called `name`, and the name of each of its columns.
    pub fn contrast<'a>(
        &self,
        name: &str,
        study: &'a Study,
        hypothesis: &'a NullHypothesis,
    ) -> Result<(Contrast<'a>, Vec<String>), ModelError> {
        let (whole, blocks) = (Partition::whole(hypothesis.sample_count()), hypothesis.blocks());
        let (strata, degree) = (study.strata().unwrap_or(&whole), hypothesis.degree().unwrap_or(1));
        let covariates = study
            .covariates()
            .map(|covariates| ModelMatrix::of_covariates(covariates, strata, degree))
            .transpose()?;
        let nuisance = ModelMatrix::spanning(
            &blocks,
            covariates.iter().flat_map(ModelMatrix::columns).cloned(),
        )
        .into_owned();

        let (term, main_effects) = match study.interaction() {
            None => (self.term(name, hypothesis.outcome().variable())?, Vec::new()),
            Some(variables) => {
                let mains = Result::<Vec<_>, _>::from_iter(
                    variables.iter().map(|(name, variable)| self.term(name, variable)),
                )?;
                let product = mains[1..]
                    .iter()
                    .try_fold(mains[0].clone(), |product, term| product.interaction(term))?;
                (product, mains.iter().flat_map(Term::columns).cloned().collect())
            }
        };
        // An empty cell leaves one column of an interaction without a fold change.
        let (names, columns): (Vec<_>, _) = nuisance.clone().add_named(&term).into_iter().unzip();
        match names.is_empty() {
            true => Err(ModelError::Aliased(name.into())),
            false => Ok((
                Contrast {
                    hypothesis,
                    columns,
                    nuisance,
                    main_effects,
                    subjects: study.subjects(),
                },
                names,
            )),
        }
    }
}
