//! Grows forests: one by itself, or sixteen side by side. What becomes of the nodes is up to a [`Sink`].

use fearless_simd::{Simd, dispatch};
use ratiomics_core::Seed;
use ratiomics_core::simd::{self, LANES};

use crate::Splits;
use crate::growing::{GrowingTree, Sink};
use crate::random::Candidates;
use crate::recipe::Recipe;
use crate::scan::Scan;
use crate::split::Splitter;
use crate::sweep::Sweep;

/// Grows one forest at a time.
#[derive(Debug, Default)]
pub(crate) struct Grower {
    tree: GrowingTree,
    splitter: Splitter,
    scan: Scan,
}

impl Grower {
    /// Grows a run of trees, which depends on nothing but its seed.
    pub fn grow(&mut self, recipe: &Recipe, trees: usize, seed: Seed, sink: &mut impl Sink) {
        let (Self { tree, splitter, scan }, level) = (self, simd::level());
        let (Recipe { features, response, .. }, cost) = (*recipe, Scan::cost(recipe.features));
        scan.reserve(features, recipe.mtry);
        tree.prepare(recipe, seed);
        for _ in 0..trees {
            sink.begin_tree();
            tree.plant(response);
            scan.start_tree(response, tree.draws());
            while dispatch!(level, simd => advance(simd, tree, splitter, recipe, cost, sink)) {
                let (node, candidates) = tree.node_with_candidates();
                let split = scan.best(level, features, response, &node, candidates);
                dispatch!(level, simd => tree.settle(simd, split, recipe, sink));
            }
        }
    }
}

/// Grows up to [`LANES`] forests on the same features, each in one lane of a [`Sweep`].
///
/// At each step their present nodes share one draw of candidates. Every node of a forest still gets a
/// fresh draw, so each forest is exactly Breiman's. Sharing among the trees of one forest would not
/// do: it makes them alike, and the forest's error a third more variable.
#[derive(Debug, Default)]
pub(crate) struct BatchGrower {
    growing: [GrowingTree; LANES],
    splitter: Splitter,
    sweep: Sweep,
}

impl BatchGrower {
    /// Each forest depends on its own recipe and seed and on `shared`, and not on the others.
    pub fn grow<K: Sink>(&mut self, forests: &mut [(Recipe, Seed, K)], trees: usize, shared: Seed) {
        let Self { growing, splitter, sweep } = self;
        let Some(&(Recipe { features, mtry, .. }, ..)) = forests.first() else { return };
        sweep.prepare(&Vec::from_iter(forests.iter().map(|(recipe, ..)| recipe.response)));
        growing
            .iter_mut()
            .zip(&*forests)
            .for_each(|(tree, (recipe, seed, _))| tree.prepare(recipe, *seed));
        let (mut pool, mut generator) = (Candidates::default(), shared.generator());
        pool.reset(features.feature_count(), mtry);

        let (mut unplanted, cost) = ([trees; LANES], Sweep::cost(features));
        dispatch!(simd::level(), simd => loop {
            let mut waits = [false; LANES];
            for (lane, (tree, (recipe, _, sink))) in growing.iter_mut().zip(&mut *forests).enumerate() {
                loop {
                    waits[lane] = advance(simd, tree, splitter, recipe, cost, sink);
                    if waits[lane] || unplanted[lane] == 0 {
                        break;
                    }
                    unplanted[lane] -= 1;
                    sink.begin_tree();
                    tree.plant(recipe.response);
                    sweep.set_tree(lane, tree.draws());
                }
                if waits[lane] {
                    sweep.set_node(lane, &tree.node(), recipe.response);
                }
            }
            if !waits.contains(&true) {
                break;
            }
            sweep.run(simd, features, pool.draw(&mut generator));
            for (lane, (tree, (recipe, _, sink))) in growing.iter_mut().zip(&mut *forests).enumerate() {
                if waits[lane] {
                    tree.settle(simd, sweep.split(lane, features, recipe.response), recipe, sink);
                }
            }
        });
    }
}

/// Grows a tree up to the next node that is worth a kernel of this `cost` for each candidate. Says
/// false once the tree is grown.
#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    tree: &mut GrowingTree,
    splitter: &mut Splitter,
    recipe: &Recipe,
    cost: usize,
    sink: &mut impl Sink,
) -> bool {
    let Recipe { features, response, .. } = *recipe;
    while tree.next_node(response) {
        let node = tree.node();
        let split = match recipe.splits {
            _ if node.size as usize <= recipe.leaf_size || node.range == 0.0 => None,
            Splits::Best if cost <= Splitter::cost(&node) => return true,
            Splits::Best => {
                let (node, candidates) = tree.node_with_candidates();
                splitter.best(features, response, &node, candidates)
            }
            Splits::Random => {
                let seed = tree.draw_seed();
                let (node, candidates) = tree.node_with_candidates();
                splitter.random(features, response, &node, candidates, seed)
            }
        };
        tree.settle(simd, split, recipe, sink);
    }
    false
}
