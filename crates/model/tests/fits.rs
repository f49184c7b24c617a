//! The fits against R's `glm`, and what they must not depend on.

use proptest::prelude::*;
use ratiomics_core::*;
use ratiomics_model::*;
use ratiomics_testkit::*;

#[test]
fn fits_match_glm() {
    let (throat, small) = (fixture("throat/metadata.tsv"), fixture("oracles/small_metadata.tsv"));
    let factor = |path, name| Variable::Categorical(Factor::new(column(path, name)));
    let (sex, age) = (factor(&throat, "Sex"), Variable::Continuous(numeric_column(&throat, "Age")));
    let smoking = Vec::from_iter(
        column(&throat, "SmokingStatus").iter().map(|status| f64::from(status == "Smoker")),
    );
    let (pack_years, x) = (numeric_column(&throat, "PackYears"), numeric_column(&small, "x"));
    for (name, outcome, variables) in [
        ("throat_logistic_smoking_on_sex", &smoking, vec![sex.clone()]),
        ("throat_logistic_smoking_on_sex_age", &smoking, vec![sex.clone(), age.clone()]),
        ("throat_linear_packyears_on_sex", &pack_years, vec![sex.clone()]),
        ("throat_linear_packyears_on_sex_age", &pack_years, vec![sex, age]),
        (
            "small_logistic_b_on_x",
            &numeric_column(&small, "b"),
            vec![Variable::Continuous(x.clone())],
        ),
        ("small_linear_x_on_group", &x, vec![factor(&small, "group")]),
    ] {
        let covariates = Covariates::new(["a", "b"].into_iter().zip(variables)).unwrap();
        let one_stratum = Partition::whole(outcome.len());
        let model = ModelMatrix::of_covariates(&covariates, &one_stratum, 1).unwrap();
        let found =
            if name.contains("logistic") { model.logistic(outcome) } else { model.linear(outcome) };
        let expected = &oracle("null_models")[name];
        assert_all_close(&found.fitted, &numbers(&expected["fitted"]), 1e-10);
        assert_close(found.deviance, number(&expected["deviance"]), 1e-12);
        assert_eq!(model.rank(), numbers(&expected["coefficients"]).len());
    }
}

#[test]
fn columns_are_named_after_their_levels() {
    let diet = Factor::new(["b", "c", "a", "b"]);
    let day = Term::new("day", &Variable::Continuous(vec![1.0, 2.0, 3.0, 4.0]));
    let both = Term::new("diet", &Variable::Categorical(diet.clone())).interaction(&day).unwrap();
    assert_eq!(both.name(), "diet:day");
    assert_eq!(both.column_names(), ["diet[b]:day", "diet[c]:day"]);
    assert_eq!(both.columns(), [[1.0, 0.0, 0.0, 4.0], [0.0, 2.0, 0.0, 0.0]]);
    assert!(Term::with_reference("diet", &diet, "z").is_err());
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn strata_fit_as_a_factor_does_with_any_reference(
        values in matrices(Just(2), Just(80), -2.0..2.0),
        strata in partitions(80, 3, 20),
        reference in 0..3_u32,
    ) {
        let (y, z) = (values.row(0), Term::new("z", &Variable::Continuous(values.row(1).to_vec())));
        let factor = Factor::new(strata.codes().iter().map(u32::to_string));
        let one_stratum = Partition::whole(80);
        let (mut within, mut explicit) = (ModelMatrix::new(&strata), ModelMatrix::new(&one_stratum));
        let stratum = Term::with_reference("stratum", &factor, &reference.to_string()).unwrap();
        let added = [within.add(&z), within.add(&stratum), explicit.add(&stratum), explicit.add(&z)];
        prop_assert_eq!(added, [1, 0, 2, 1]);

        let cases = Vec::from_iter(y.iter().map(|&y| f64::from(y > 0.0)));
        assert_all_close(&within.linear(y).fitted, &explicit.linear(y).fitted, 1e-12);
        assert_all_close(&within.logistic(&cases).fitted, &explicit.logistic(&cases).fitted, 1e-8);
    }
}
