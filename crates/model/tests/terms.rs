//! Formulas, and the Cox and multinomial fits against R.

use ratiomics_core::*;
use ratiomics_model::*;
use ratiomics_testkit::*;

fn terms(text: &str) -> Vec<String> {
    let formula: Formula = text.parse().unwrap();
    formula.terms().iter().map(|term| formula.name(term)).collect()
}

#[test]
fn formulas_expand_as_in_r() {
    assert_eq!(terms("~ diet * day + age"), ["diet", "day", "age", "diet:day"]);
    assert_eq!(terms("(a + b):c + a + a"), ["a", "a:c", "b:c"]);
    assert_eq!(terms("a*b*c"), ["a", "b", "c", "a:b", "a:c", "b:c", "a:b:c"]);
    assert_eq!(terms("body site + `a+b (mg)`"), ["body site", "a+b (mg)"]);
}

#[test]
fn a_bad_formula_is_refused_at_its_place() {
    for (text, words) in [
        ("", "character 1: expected the name"),
        ("a +", "character 4: expected the name"),
        ("y ~ a", "character 3: the community is the left-hand side"),
        ("(a + b", "character 7: expected a closing"),
        ("é + b)", "character 6: this parenthesis"),
        ("`a", "never closed"),
        ("a + (1 | id)", "as the subject"),
        ("a*b*c*d*e*f*g", "over 64 terms"),
    ] {
        let message = text.parse::<Formula>().unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn cox_fits_match_survival() {
    let cox = &oracle("terms")["cox"];
    let column = |name| numbers(&cox["data"][name]);
    let arm = Variable::Categorical(Factor::new(strings(&cox["data"]["arm"])));
    let covariates =
        Covariates::new([("age", Variable::Continuous(column("age"))), ("arm", arm)]).unwrap();
    let (whole, sites) = (Partition::whole(40), Variable::Continuous(column("site")).partition());
    let events = Vec::from_iter(column("event").iter().map(|&event| event == 1.0));
    for (name, model) in [
        ("none", ModelMatrix::new(&whole)),
        ("covariates", ModelMatrix::of_covariates(&covariates, &whole, 1).unwrap()),
        ("strata", ModelMatrix::of_covariates(&covariates, &sites, 1).unwrap()),
    ] {
        let fit = model.cox(&column("time"), &events);
        assert_close(fit.log_likelihood, number(&cox[name]["log_likelihood"]), 1e-10);
        assert_all_close(&fit.martingale_residuals, &numbers(&cox[name]["residuals"]), 1e-7);
    }
}

#[test]
fn the_multinomial_fit_matches_nnet() {
    let (oracle, whole) = (oracle("terms"), Partition::whole(40));
    let data = &oracle["cox"]["data"];
    let arms = Factor::new(strings(&data["arm"]));
    let fitted = ModelMatrix::spanning(&whole, [numbers(&data["age"])])
        .multinomial(arms.partition())
        .map(f64::exp);
    let by_name =
        ["a", "b", "c"].map(|name| arms.levels().iter().position(|level| level == name).unwrap());
    assert_all_close(
        fitted.select_columns(&by_name).values(),
        matrix(&oracle["multinomial"]).values(),
        1e-5,
    );
}
