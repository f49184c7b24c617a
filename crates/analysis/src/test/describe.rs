//! From each method's own result to the one that all tests share.

use ratiomics_core::Variable;
use ratiomics_dataset::Roles;
use ratiomics_omnibus::{
    Distance, DistanceResult, Method, MethodResult, OmnibusResult, Preparation, Signal,
};
use ratiomics_permute::{NullDistribution, PValue};
use ratiomics_rftest::RfTestResult;
use ratiomics_score::ScoreResult;
use ratiomics_selenergy::{SelEnergyResult, Signature};

use super::design::{CovariateTerm, Design};
use super::features::{Clade, LogRatio};
use super::result::{Component, Location, Null, NullScale, Resolution, TestResult};

impl TestResult {
    pub(super) fn add_preparation(&mut self, roles: &Roles, preparation: &Preparation) {
        self.covariates = CovariateTerm::all(preparation);
        self.design = Some(Design::new(roles, preparation, self.method));
        if matches!(self.details.method, Method::Distance(_, Distance::Given)) {
            self.features = None;
            return;
        }
        self.depth = Some(preparation.depth.into());
        self.min_prevalence = Some(preparation.min_prevalence.get());
        let Preparation { rare_features, shallow_samples, emptied_samples, .. } = preparation;
        self.dropped.add_samples(shallow_samples, "has too few reads to rarefy");
        self.dropped.add_filtered(rare_features, preparation.least_occurrences(), emptied_samples);
        if let Some(change) = &preparation.change {
            self.dropped.add_samples(
                &change.unpaired_samples,
                "is of a subject that was seen at only one time",
            );
            self.dropped
                .add_features(&change.unlike_features, "differs between the groups from the start");
        }
    }

    pub(super) fn add_result(&mut self, result: &MethodResult, outcome: &Variable) {
        let p = result.p_value();
        (self.statistic, self.p_value, self.permutations) =
            (Some(result.statistic()), p.get(), p.permutations());
        self.resolution = Some(Resolution {
            p_value_interval: p.interval(),
            smallest_possible_p_value: p.smallest_possible(),
            exact: p.is_exact(),
        });
        match result {
            MethodResult::Omnibus(result) => self.add_omnibus(result, outcome),
            MethodResult::SelEnergy(result) => self.add_selenergy(result),
            MethodResult::Forest(result) => self.add_forest(result, outcome),
            MethodResult::Distance(result) => self.add_distance_test(result, outcome),
            MethodResult::Score(result) => self.add_scores(result),
        }
    }

    fn add_omnibus(&mut self, result: &OmnibusResult, outcome: &Variable) {
        self.signal = self.is_significant().then(|| result.strongest());
        self.components.extend(result.components.iter().map(|one| {
            Component {
                signal: Some(one.signal),
                weight: Some(one.weight),
                null_error: result
                    .forest
                    .as_ref()
                    .filter(|_| one.signal == Signal::Predictive)
                    .map(|forest| forest.reported.null_error),
                ..component(&one.name, one.statistic, one.p_value)
            }
        }));
        let first_distance = result.components.iter().find(|one| one.signal == Signal::Dense);
        self.r_squared = first_distance.map(|one| one.statistic);
        self.add_dispersions(result.dispersions.as_deref(), outcome);
        self.add_null(&result.null, f64::abs, combined(&result.combined));
        if let Some(selenergy) = &result.selenergy {
            self.add_signature(&selenergy.signature);
        }
        if let Some(forest) = &result.forest {
            self.add_clades(forest, outcome);
        }
        // One answer on dispersion is enough, and PERMDISP's is already among the components.
        let permdisp = result.components.iter().find(|one| one.signal == Signal::Dispersion);
        self.location = result.location.map(location).map(|own| Location {
            dispersion_p_value: permdisp.map(|one| one.p_value.get()).or(own.dispersion_p_value),
            ..own
        });
    }

    fn add_selenergy(&mut self, result: &SelEnergyResult) {
        let arms = result.arms.iter();
        self.components
            .extend(arms.map(|arm| component(arm.arm.name(), arm.statistic, arm.p_value)));
        (self.arm, self.scaled_combined_f) =
            (Some(result.reported.arm), Some(result.scaled_combined_f));
        let overall = match result.arms.len() {
            1 => (first_column(&result.null, f64::from), NullScale::Statistic),
            _ => combined(&result.combined),
        };
        self.add_null(&result.null, f64::from, overall);
        self.add_signature(&result.signature);
    }

    fn add_forest(&mut self, result: &RfTestResult, outcome: &Variable) {
        self.components.extend(result.forests.iter().map(|forest| Component {
            null_error: Some(forest.null_error),
            ..component(forest.predictors.name(), forest.error, forest.p_value)
        }));
        self.null_error = Some(result.reported.null_error);
        let overall = match result.forests.len() {
            1 => (first_column(&result.null, f64::abs), NullScale::Error),
            _ => combined(&result.combined),
        };
        self.add_null(&result.null, f64::abs, overall);
        self.add_clades(result, outcome);
    }

    fn add_distance_test(&mut self, result: &DistanceResult, outcome: &Variable) {
        (self.distance, self.r_squared) =
            (Some(result.distance), result.table.map(|table| table.r_squared()));
        self.location = result.location.map(location);
        self.add_dispersions(result.dispersions.as_deref(), outcome);
        self.add_null(
            &result.null,
            f64::from,
            (first_column(&result.null, f64::from), NullScale::Statistic),
        );
    }

    fn add_scores(&mut self, ScoreResult { names, null, .. }: &ScoreResult) {
        let mut smallest = vec![1.0_f64; null.values().row_count()];
        for (column, name) in names.iter().enumerate() {
            self.components.push(component(name, null.observed(column), null.p_value(column)));
            smallest
                .iter_mut()
                .zip(null.row_p_values(column))
                .for_each(|(least, p)| *least = least.min(p));
        }
        let overall = smallest.iter().map(|p| -p.log10()).collect();
        self.add_null(null, f64::from, (overall, NullScale::SmallestP));
    }

    /// `shown` undoes the negation by which a small error is made extreme.
    fn add_null(
        &mut self,
        null: &NullDistribution,
        shown: fn(f64) -> f64,
        (overall, scale): (Vec<f64>, NullScale),
    ) {
        let mut names = Vec::from_iter(self.components.iter().map(|one| one.method.clone()));
        if names.is_empty() {
            names.push("statistic".into());
        }
        self.details.null =
            Some(Null { names, values: null.values().clone().map(shown), overall, scale });
    }

    fn add_dispersions(&mut self, dispersions: Option<&[f64]>, outcome: &Variable) {
        if let (Some(dispersions), Variable::Categorical(factor)) = (dispersions, outcome) {
            self.dispersions =
                factor.levels().iter().cloned().zip(dispersions.iter().copied()).collect();
        }
    }

    fn add_signature(&mut self, signature: &Signature) {
        self.signature = LogRatio::all(signature, &self.details.features.taxonomy);
        self.details.hub = signature.hub().map(String::from);
    }

    fn add_clades(&mut self, result: &RfTestResult, outcome: &Variable) {
        let taxonomy = &self.details.features.taxonomy;
        // A martingale residual is larger where the event came sooner than expected.
        let trend_of = if self.outcome.events.is_some() { "hazard" } else { "outcome" };
        self.clades = Some(
            result
                .clades
                .iter()
                .map(|clade| Clade::new(clade, outcome, trend_of, taxonomy))
                .collect(),
        );
    }
}

fn component(name: &str, statistic: f64, p_value: PValue) -> Component {
    Component {
        method: name.into(),
        statistic,
        p_value: p_value.get(),
        signal: None,
        weight: None,
        null_error: None,
    }
}

fn location(found: ratiomics_omnibus::Location) -> Location {
    Location {
        distance: found.distance,
        p_value: found.p_value.get(),
        dispersion_p_value: found.dispersion_p_value,
    }
}

fn first_column(null: &NullDistribution, scale: fn(f64) -> f64) -> Vec<f64> {
    null.values().column(0).map(scale).collect()
}

fn combined(null: &NullDistribution) -> (Vec<f64>, NullScale) {
    (first_column(null, f64::log10), NullScale::Combined)
}
