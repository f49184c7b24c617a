//! Agreement with propr, glasso, countprop and the paper.

use std::collections::HashMap;

use ratiomics_core::{CountTable, Matrix, Scenario, Seed};
use ratiomics_proportion::*;
use ratiomics_simulate::LogitNormal;
use ratiomics_testkit::*;
use ratiomics_transform::{Composition, ZeroReplacement};

fn last(table: &CountTable) -> Scale {
    Scale::Alr { reference: table.features().len() - 1 }
}

#[test]
fn metrics_match_propr() {
    let top = named_features(&throat().0, &oracle("throat_top20")["features"]);
    for (name, table) in [("small", small().0), ("throat_top20", top)] {
        let expected = &oracle("propr")[name];
        let covariance = Covariance::of(&ZeroReplacement::PseudoCount(0.5).apply(&table).unwrap());
        let (clr, alr) = (covariance.on(Scale::Clr).unwrap(), covariance.on(last(&table)).unwrap());
        for (key, found) in [
            ("rho", clr.rho()),
            ("phi", clr.phi().transposed()),
            ("phs", clr.symmetric_phi()),
            ("vlr", clr.variation()),
        ] {
            assert_all_close(found.values(), &numbers(&expected[key]), 1e-12);
        }
        assert_all_close(
            alr.rho().values(),
            matrix(&expected["rho_alr"]).select(alr.features(), alr.features()).values(),
            1e-12,
        );
    }
}

#[test]
fn the_graphical_lasso_matches_glasso_cold_and_warm() {
    for case in oracle("glasso").as_object().unwrap().values() {
        let (sample, mut before) = (matrix(&case["S"]), None);
        for expected in case["fits"].as_array().unwrap() {
            let lasso = GraphicalLasso {
                penalises_diagonal: expected["penalize_diagonal"] == true,
                tolerance: 1e-10,
            };
            let penalty = Penalty::new(number(&expected["rho"])).unwrap();
            for fit in
                [None, before.as_ref()].map(|warm| lasso.fit(&sample, penalty, warm).unwrap())
            {
                assert_all_close(fit.covariance.values(), &numbers(&expected["w"]), 1e-7);
                assert_all_close(fit.precision.values(), &numbers(&expected["wi"]), 1e-7);
                before = Some(fit);
            }
        }
    }
}

fn check_joint_mode(table: &CountTable, key: &str) {
    for expected in oracle("countprop")[key].as_array().unwrap() {
        let penalty = PenaltyChoice::Fixed(Penalty::new(number(&expected["lambda"])).unwrap());
        let (covariance, fit) = fit_joint_mode(table, penalty, last(table)).unwrap();
        let (reference, others) = fit.mean.split_last().unwrap();
        assert_all_close(
            &Vec::from_iter(others.iter().map(|mean| mean - reference)),
            &numbers(&expected["mu"]),
            1e-3,
        );
        assert_all_close(
            covariance.on(last(table)).unwrap().covariance().values(),
            &numbers(&expected["sigma"]),
            1e-3,
        );
        assert_all_close(
            fit.lasso.unwrap().1.precision.values(),
            &numbers(&expected["precision"]),
            1e-3,
        );
    }
}

#[test]
fn joint_mode_matches_countprop() {
    check_joint_mode(&small().0, "small");
}

#[test]
#[ignore = "needs the stem cells under $RATIOMICS_DATA"]
fn joint_mode_matches_countprop_on_its_example() {
    check_joint_mode(&table(&external("mesc/countprop_example.tsv").unwrap()), "countprop_example");
}

#[test]
#[ignore = "needs the stem cells and the paper's tables under $RATIOMICS_DATA"]
fn the_empirical_rho_of_the_g2m_cells_is_the_published_one() {
    let cells = table(&external("mesc/cell_cycle_table.tsv").unwrap());
    let g2m = Vec::from_iter(
        (0..cells.samples().len()).filter(|&cell| cells.samples()[cell].starts_with("G2M")),
    );
    let rho = empirical_covariance(&cells.select_samples(&g2m).unwrap())
        .unwrap()
        .on(last(&cells))
        .unwrap()
        .rho();
    let position: HashMap<_, _> = cells.features().iter().zip(0..).collect();

    let published = external("published/proportionality_mesc_top_pairs.tsv").unwrap();
    let [stage, estimator, one, other] =
        ["stage", "estimator", "id_1", "id_2"].map(|name| column(&published, name));
    let rows = numeric_column(&published, "rho")
        .into_iter()
        .enumerate()
        .filter(|&(row, _)| stage[row] == "G2M" && estimator[row] != "model");
    let (found, expected): (Vec<_>, Vec<_>) = rows
        .filter_map(|(row, value)| {
            Some((rho[(*position.get(&one[row])?, *position.get(&other[row])?)], value))
        })
        .unzip();
    assert_eq!(found.len(), 70);
    assert_all_close(&found, &expected, 1e-4);
}

#[test]
fn the_bias_formula_predicts_what_counting_adds() {
    let (samples, depth) = (200_000, 600.0_f64);
    let covariance = Matrix::from_fn(4, 4, |j, k| if j == k { 0.2 } else { 0.05 });
    let (table, logs) =
        LogitNormal::new(&[1.0, 0.0, 0.0, -0.5], &covariance, (depth.ln(), 0.0), samples)
            .unwrap()
            .generate(Seed::DEFAULT);
    let truth = Composition::from_clr(&logs).unwrap();
    let predicted = Covariance::of(&truth)
        .plus(&counting_bias(&truth, &vec![depth; samples]).unwrap())
        .unwrap();
    let observed = empirical_covariance(&table).unwrap();
    let variation = |covariance: &Covariance| covariance.on(Scale::Clr).unwrap().variation();
    assert!(variation(&observed)[(2, 3)] - variation(&Covariance::of(&truth))[(2, 3)] > 0.025);
    assert_all_close(variation(&predicted).values(), variation(&observed).values(), 0.002);
}
