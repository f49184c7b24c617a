use rand::RngExt;
use ratiomics_core::{CountTable, Matrix, Scenario, Seed, summary};
use ratiomics_dataset::Dataset;
use ratiomics_transform::{Prevalence, ZeroReplacement, filter_by_prevalence};

use crate::data::{numbered, study, two_groups};
use crate::draw::{Gaussian, proportions};
use crate::{Hypothesis, SimulateError, Zinb};

/// The proportion of the samples that a feature must be in.
const PREVALENCE: f64 = 0.15;
/// The draws from the model that must leave enough features, before a scenario is accepted.
const TRIAL_DRAWS: u64 = 5;

/// How group B departs from group A in a [`Shifted`] scenario.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    /// The proportion of the additive log-ratios whose mean changes. Those of least variance go first.
    pub proportion: f64,
    /// The factor of those means.
    pub factor: f64,
    /// For a covariance shift, the upper end of the uniform noise that is added to each covariance.
    pub covariance: Option<f64>,
}

/// The 16S and WGS scenarios of the SelEnergyPerm paper: logistic normal proportions with the
/// moments of a fresh draw from a [`Zinb`]. The truth lists the features whose mean is shifted.
///
/// Both groups take the same moments, so the labels of a null are exchangeable. The authors' code
/// gives group B the sample moments of group A.
#[derive(Clone, Copy, Debug)]
pub struct Shifted<'a> {
    model: &'a Zinb,
    shift: Shift,
    sizes: [usize; 2],
    hypothesis: Hypothesis,
}

impl<'a> Shifted<'a> {
    /// Takes the sizes of groups A and B.
    pub fn new(
        model: &'a Zinb,
        shift: Shift,
        sizes: [usize; 2],
        hypothesis: Hypothesis,
    ) -> Result<Self, SimulateError> {
        SimulateError::check_count("samples in each group", 2, sizes[0].min(sizes[1]))?;
        let noise = shift.covariance.unwrap_or(0.0);
        if !((0.0..=1.0).contains(&shift.proportion)
            && shift.factor.abs() <= 1e6
            && (0.0..=1e6).contains(&noise))
        {
            return Err(SimulateError::InvalidShift);
        }
        let scenario = Self { model, shift, sizes, hypothesis };
        for trial in 0..TRIAL_DRAWS {
            scenario.template(Seed::DEFAULT.child(trial))?;
        }
        Ok(scenario)
    }

    /// The names and the additive log-ratios of a draw's common features, the reference last.
    fn template(&self, seed: Seed) -> Result<(Vec<String>, Matrix), SimulateError> {
        let counts = self.model.draw(self.sizes[0] + self.sizes[1], seed)?;
        let common = filter_by_prevalence(&counts, Prevalence::new(PREVALENCE)?)?.table;
        SimulateError::check_count("common features in the template", 4, common.features().len())?;
        SimulateError::check_count(
            "samples with reads in the template",
            2,
            common.samples().len(),
        )?;
        let alr =
            ZeroReplacement::Multiplicative.apply(&common)?.alr(common.features().len() - 1)?;
        Ok((common.features().to_vec(), alr))
    }
}

impl Scenario for Shifted<'_> {
    type Data = Dataset;
    type Truth = Vec<usize>;

    fn generate(&self, seed: Seed) -> (Dataset, Vec<usize>) {
        let (names, alr) = (0..)
            .find_map(|attempt| self.template(seed.purpose("template").child(attempt)).ok())
            .expect("the trial draws had enough features");
        let (ratios, d) = (alr.transposed(), alr.column_count());
        let order = summary::argsort(&Vec::from_iter(ratios.rows().map(summary::sum_of_squares)));
        let means = Vec::from_iter(order.iter().map(|&j| summary::mean(ratios.row(j))));
        let covariance = Matrix::from_fn(alr.row_count(), d, |i, j| alr[(i, order[j])] - means[j])
            .column_products((alr.row_count() as f64 - 1.0).recip());

        let (generator, is_null) = (&mut seed.generator(), self.hypothesis == Hypothesis::Null);
        let [a, b] = match self.shift.covariance {
            None => std::array::repeat(Gaussian::nearest(covariance.view())),
            Some(largest) => {
                let noise = Matrix::from_fn(d, d, |_, _| largest * generator.random::<f64>());
                Gaussian::plain_and_noisy(&covariance, &noise)
            }
        };
        let shifted = if is_null { 0 } else { (self.shift.proportion * d as f64).round() as usize };
        let draws = [
            a.draw(self.sizes[0], generator),
            if is_null { a } else { b }.draw(self.sizes[1], generator),
        ];
        let samples = self.sizes[0] + self.sizes[1];
        let values = proportions(&Matrix::from_fn(samples, d + 1, |i, j| {
            match i.checked_sub(self.sizes[0]) {
                _ if j == d => 0.0,
                None => draws[0][(i, j)] + means[j],
                Some(row) => {
                    draws[1][(row, j)]
                        + means[j] * if j < shifted { self.shift.factor } else { 1.0 }
                }
            }
        }));

        let (ids, _, values) = numbered(values).into_inner();
        let names = order.iter().chain([&d]).map(|&j| &names[j]);
        let table = CountTable::new(ids, names, values).expect("the names differ");
        let outcome = two_groups((0..samples).map(|i| i >= self.sizes[0]));
        (study(table, outcome, None), (0..shifted).collect())
    }
}
