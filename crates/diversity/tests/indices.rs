//! The indices against vegan and scikit-bio, and against every possible draw of the reads.

use proptest::prelude::*;
use ratiomics_core::{CountTable, Matrix};
use ratiomics_diversity::*;
use ratiomics_testkit::*;

#[test]
fn indices_match_vegan_and_scikit_bio() {
    let (table, expected) = (throat().0, oracle("throat_diversity"));
    let tree = std::fs::read_to_string(fixture("throat/tree.nwk")).unwrap().parse().unwrap();
    let found = indices(&table, Some(&tree), None).unwrap();
    assert_eq!(found.len(), 4);
    for (index, values) in found {
        assert_all_close(&values, &numbers(&expected[index.name()]), 1e-10);
    }
    assert_all_close(
        &indices(&table, None, Some(766)).unwrap()[0].1,
        &numbers(&expected["richness_at_766"]),
        1e-9,
    );
}

fn of(counts: [u32; 3], depth: Option<u64>) -> Vec<f64> {
    let values = Matrix::from_rows([counts.map(f64::from)]).unwrap();
    let table = CountTable::new(["sample"], ["a", "b", "c"], values).unwrap();
    let found = indices(&table, Some(&"((a:1,b:2):4,c:8);".parse().unwrap()), depth).unwrap();
    found
        .into_iter()
        .map(
            |(index, values)| {
                if index == Index::InverseSimpson { values[0].recip() } else { values[0] }
            },
        )
        .collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn an_index_at_a_depth_is_its_mean_over_all_draws(a in 0..5_u32, b in 1..5_u32, c in 3..5_u32, depth in 1..5_u32) {
        // A draw is a set of bits, one for each read.
        let draws = Vec::from_iter((0..1_u32 << (a + b + c)).filter(|draw| draw.count_ones() == depth));
        let mut means = [0.0; 4];
        for draw in &draws {
            let counts = [(0, a), (a, b), (a + b, c)].map(|(start, count)| (draw >> start & ((1 << count) - 1)).count_ones());
            means.iter_mut().zip(of(counts, None)).for_each(|(mean, value)| *mean += value / draws.len() as f64);
        }
        assert_all_close(&of([a, b, c], Some(depth.into())), &means, 1e-10);
    }
}
