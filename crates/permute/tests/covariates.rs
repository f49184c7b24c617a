//! What the covariate null models refuse, and what their draws must preserve.

use proptest::prelude::*;
use ratiomics_core::*;
use ratiomics_model::ModelError;
use ratiomics_permute::*;
use ratiomics_testkit::*;

fn labels(text: &str) -> Variable {
    Variable::Categorical(Factor::new(text.chars()))
}

fn covariates(variables: &[Variable]) -> Covariates {
    Covariates::new(
        variables.iter().cloned().enumerate().map(|(index, z)| (format!("z{index}"), z)),
    )
    .unwrap()
}

fn fit(
    outcome: Variable,
    variables: &[Variable],
    subjects: Option<&str>,
) -> Result<NullModel, PermuteError> {
    let subjects = subjects.map(|text| Partition::new(text.chars()));
    NullModel::fit(
        &Outcome::new(outcome)?,
        &covariates(variables),
        None,
        subjects.as_ref(),
        Terms::Cubic,
    )
}

#[test]
fn refuses_what_has_no_valid_null() {
    use PermuteError::*;
    let rising =
        |slope: f64| Variable::Continuous((0..8).map(|i| slope * f64::from(i) + 3.0).collect());
    let error = |outcome, variables: &[Variable], subjects| {
        fit(labels(outcome), variables, subjects).unwrap_err()
    };
    assert_eq!(error("aaaabbbb", &[rising(1.0)], None), Separation);
    assert_eq!(error("abababab", &[labels("xyxyxyxy")], None), Separation);
    assert_eq!(fit(rising(2.0), &[rising(1.0)], None).unwrap_err(), Separation);
    assert_eq!(
        error("abbaabba", &[rising(1.0), rising(-2.0)], None),
        ModelError::Collinear("z1".into()).into()
    );
    assert_eq!(
        error("abbaabba", &[rising(0.0)], None),
        ModelError::ConstantCovariate("z0".into()).into()
    );
    assert_eq!(error("aabbccaa", &[labels("xxyyzzxx")], None), Separation);
    assert!(matches!(error("abbaabba", &[labels("stuvwxyz")], None), TooManyCovariates { .. }));
    assert_eq!(error("abbaabba", &[rising(1.0)], Some("11223344")), VariesWithinSubject);
}

#[test]
fn a_level_with_one_outcome_keeps_it() {
    let model = fit(labels("aaaababbab"), &[labels("xxxxyyyyyy")], None).unwrap();
    for seed in (0..50).map(Seed::new) {
        let permutation = Relabelling { sources: model.draw(&mut seed.generator()), seed };
        assert_eq!(model.drawn(&permutation)[..4], [0.0; 4]);
        assert_all_close(&model.refitted_residuals(&permutation)[0][..4], &[0.0; 4], 1e-6);
    }
}

#[test]
fn curves_are_fitted_where_the_sample_size_allows() {
    for (samples, degree) in [(29, 1), (30, 2), (40, 3)] {
        let series = |value: fn(f64) -> f64| {
            Variable::Continuous((0..samples).map(|i| value(i.into())).collect())
        };
        assert_eq!(fit(series(f64::sin), &[series(f64::sqrt)], None).unwrap().degree(), degree);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn draws_respect_strata_and_subjects_and_residuals_are_free_of_covariates(
        values in matrices(Just(2), Just(40), -2.0..2.0),
        strata in partitions(40, 3, 4),
        is_binary: bool,
        seed in any::<u64>().prop_map(Seed::new),
    ) {
        // Each subject has two samples.
        let samples = Vec::from_iter((0..80).map(|sample| sample / 2));
        let twice = |row| Vec::from_iter(samples.iter().map(|&subject| values[(row, subject)]));
        let (y, z, strata) = (twice(0), twice(1), strata.select(&samples));
        let groups = Variable::Categorical(Factor::new(y.iter().map(|y| (*y > 0.0).to_string())));
        let outcome = Outcome::new(if is_binary { groups } else { Variable::Continuous(y) }).unwrap();
        let variables = covariates(&[Variable::Continuous(z.clone())]);
        let model = NullModel::fit(&outcome, &variables, Some(&strata), Some(&Partition::new(&samples)), Terms::Linear).unwrap();

        let permutation = Relabelling { sources: model.draw(&mut seed.generator()), seed };
        let (drawn, observed) = (model.drawn(&permutation), model.drawn(&Relabelling::observed(80, seed)));
        prop_assert!(drawn.chunks(2).all(|subject| subject[0] == subject[1]));
        assert_all_close(&strata.sums(drawn), &strata.sums(observed), 1e-10);

        let residuals = model.refitted_residuals(&permutation).remove(0);
        assert_close(summary::standard_deviation(&residuals), 1.0, 1e-12);
        assert_close(summary::dot(&residuals, &z), 0.0, 1e-6);
        assert_all_close(&strata.sums(residuals), &[0.0; 3], 1e-6);
        let adjusted = model.adjust(&Matrix::new(80, 1, z.clone()).unwrap()).unwrap();
        assert_all_close(adjusted.values(), &[summary::mean(&z); 80], 1e-12);
    }
}
