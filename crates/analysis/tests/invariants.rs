//! What a network does not depend on.

mod common;

use std::collections::BTreeMap;

use common::{run, throat};
use proptest::prelude::*;
use ratiomics_analysis::proportionality::EstimatorName;
use ratiomics_analysis::*;
use ratiomics_testkit::{assert_all_close, orders, seeded};

/// ρ and the q-value of each pair among the smokers, in the order of the features' IDs.
fn smokers(data: &Dataset, estimator: EstimatorName, group: &str) -> Vec<f64> {
    let by = Some("smoking".into());
    let result = run(
        &ProportionalityRequest { estimator, by, permutations: Some(20), ..Default::default() },
        data,
    );
    let network = result.groups.iter().find(|network| network.name() == group).unwrap();
    let pairs = BTreeMap::from_iter(network.ranked().map(|one| {
        let [first, second] =
            [one.cell.0, one.cell.1].map(|place| &network.matrices.features[place]);
        ((first.min(second), first.max(second)), [one.rho, one.pair.q_value.unwrap()])
    }));
    pairs.into_values().flatten().collect()
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_network_ignores_the_order_of_the_input_and_the_names_of_the_groups(samples in orders(60), features in orders(200)) {
        let given = throat();
        let smoking = given.require_metadata().unwrap().text("smoking").unwrap();
        let renamed = smoking.iter().map(|&label| if label == "Smoker" { "case" } else { "control" });
        let metadata = Metadata::new(given.table.samples()).with_column("smoking", renamed).unwrap();
        let changed = Dataset::new(given.table.select(&samples, &features).unwrap(), metadata).unwrap();
        for estimator in [EstimatorName::Model, EstimatorName::Empirical] {
            assert_all_close(&smokers(&changed, estimator, "case"), &smokers(&given, estimator, "Smoker"), 1e-9);
        }
    }
}
