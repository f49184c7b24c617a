//! The RFtest scenarios carry the signal that they are asked for.

use ratiomics_core::{Scenario, Seed, Variable, summary};
use ratiomics_simulate::*;
use ratiomics_testkit::*;

fn template() -> Template {
    Template::new(
        throat().0,
        &std::fs::read_to_string(fixture("throat/tree.nwk")).unwrap().parse().unwrap(),
    )
    .unwrap()
}

fn continuous(
    template: &Template,
    settings: Resampling,
    seed: u64,
) -> (dataset::Dataset, Vec<f64>, Vec<usize>) {
    let (data, truth) = Resampled::new(template, Resampling { is_binary: false, ..settings })
        .unwrap()
        .generate(Seed::new(seed));
    let Variable::Continuous(outcome) =
        data.metadata.as_ref().unwrap().variable("outcome", None).unwrap()
    else {
        panic!("the outcome is categorical")
    };
    (data, outcome, truth)
}

#[test]
fn lineages_are_nested_and_apart_as_in_the_paper() {
    let template = template();
    let (Lineages { a, c, w }, tree) = (template.lineages(), template.tree());
    assert!(c != a && tree.clade(a).contains(&c));
    assert!(!tree.clade(a).contains(&w) && !tree.clade(w).contains(&a));
    assert_all_close(&template.proportions(a), &[0.15, 0.21], 0.1);
    assert!(
        template.major_lineages().iter().map(|&node| template.proportions(node)[0]).sum::<f64>()
            <= 1.0
    );
}

#[test]
fn the_effect_multiplies_the_standardised_sum_of_the_true_features() {
    let template = template();
    let signal = Signal::Linear(Taxa::Lineage(template.lineages().a));
    let [(_, noise, _), (data, outcome, truth)] = [0.0, 2.0].map(|effect| {
        continuous(&template, Resampling { signal, effect, ..Default::default() }, 1)
    });
    let mut sums =
        Vec::from_iter(data.table.values().rows().map(|row| truth.iter().map(|&j| row[j]).sum()));
    summary::standardise(&mut sums);
    assert_all_close(
        &Vec::from_iter(outcome.iter().zip(noise).map(|(y, noise)| (y - noise) / 2.0)),
        &sums,
        1e-12,
    );
}

#[test]
fn the_covariate_has_slope_one_and_noise_of_variance_nine() {
    let (template, mut residuals) = (template(), Vec::new());
    for seed in 0..100 {
        let settings = Resampling {
            confounding: Some(Confounding::Lineage(template.lineages().a)),
            ..Default::default()
        };
        let (data, outcome, _) = continuous(&template, settings, seed);
        let Ok(Variable::Continuous(z)) = data.metadata.unwrap().variable("z", None) else {
            panic!("no covariate")
        };
        residuals.extend(outcome.iter().zip(z).map(|(y, z)| y - 10.0 - z));
    }
    assert_all_close(
        &[summary::mean(&residuals), summary::standard_deviation(&residuals) - 3.0],
        &[0.0; 2],
        0.14,
    );
}
