//! Grows forests: one by itself, or sixteen side by side. What becomes of the nodes is up to a [`Sink`].

use fearless_simd::{Simd, dispatch};
use ratiomics_core::simd::{self, LANES};
use ratiomics_core::{DataError, Seed};

use crate::random::Candidates;
use crate::sapling::{Sapling, Sink};
use crate::scan::Scan;
use crate::split::Splitter;
use crate::sweep::Sweep;
use crate::{Features, ForestError, Options, Response, Splits};

/// A forest's inputs, checked and with every default filled in.
#[derive(Clone, Copy)]
pub(crate) struct Recipe<'a> {
    pub features: &'a Features,
    pub response: &'a Response,
    pub candidates: usize,
    leaf_size: usize,
    splits: Splits,
}

impl<'a> Recipe<'a> {
    pub fn new(
        features: &'a Features,
        response: &'a Response,
        options: &Options,
    ) -> Result<Self, ForestError> {
        DataError::check_shape("responses", features.sample_count(), response.sample_count())?;
        options.check(features.feature_count())?;
        Ok(Self {
            features,
            response,
            candidates: options.candidates.unwrap_or(features.feature_count().isqrt()),
            leaf_size: options.leaf_size.unwrap_or(response.default_leaf_size()),
            splits: options.splits,
        })
    }
}

/// Grows one forest at a time.
#[derive(Debug, Default)]
pub(crate) struct Grower {
    sapling: Sapling,
    splitter: Splitter,
    scan: Scan,
}

impl Grower {
    /// Grows a run of trees, which depends on nothing but its seed.
    pub fn grow(&mut self, recipe: &Recipe, trees: usize, seed: Seed, sink: &mut impl Sink) {
        let (Self { sapling, splitter, scan }, level) = (self, simd::level());
        let (Recipe { features, response, .. }, cost) = (*recipe, Scan::cost(recipe.features));
        scan.reserve(features, recipe.candidates);
        sapling.prepare(recipe, seed);
        for _ in 0..trees {
            sink.begin_tree();
            sapling.plant(response);
            scan.start_tree(response, sapling.draws());
            while dispatch!(level, simd => advance(simd, sapling, splitter, recipe, cost, sink)) {
                let (node, candidates) = sapling.node_with_candidates();
                let split = scan.best(level, features, response, &node, candidates);
                dispatch!(level, simd => sapling.settle(simd, split, recipe, sink));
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
    saplings: [Sapling; LANES],
    splitter: Splitter,
    sweep: Sweep,
}

impl BatchGrower {
    /// Each forest depends on its own recipe and seed and on `shared`, and not on the others.
    pub fn grow<K: Sink>(&mut self, forests: &mut [(Recipe, Seed, K)], trees: usize, shared: Seed) {
        let Self { saplings, splitter, sweep } = self;
        let Some(&(Recipe { features, candidates, .. }, ..)) = forests.first() else { return };
        sweep.prepare(&Vec::from_iter(forests.iter().map(|(recipe, ..)| recipe.response)));
        saplings
            .iter_mut()
            .zip(&*forests)
            .for_each(|(sapling, (recipe, seed, _))| sapling.prepare(recipe, *seed));
        let (mut pool, mut generator) = (Candidates::default(), shared.generator());
        pool.reset(features.feature_count(), candidates);

        let (mut unplanted, cost) = ([trees; LANES], Sweep::cost(features));
        dispatch!(simd::level(), simd => loop {
            let mut waits = [false; LANES];
            for (lane, (sapling, (recipe, _, sink))) in saplings.iter_mut().zip(&mut *forests).enumerate() {
                loop {
                    waits[lane] = advance(simd, sapling, splitter, recipe, cost, sink);
                    if waits[lane] || unplanted[lane] == 0 {
                        break;
                    }
                    unplanted[lane] -= 1;
                    sink.begin_tree();
                    sapling.plant(recipe.response);
                    sweep.set_tree(lane, sapling.draws());
                }
                if waits[lane] {
                    sweep.set_node(lane, &sapling.node(), recipe.response);
                }
            }
            if !waits.contains(&true) {
                break;
            }
            sweep.run(simd, features, pool.draw(&mut generator));
            for (lane, (sapling, (recipe, _, sink))) in saplings.iter_mut().zip(&mut *forests).enumerate() {
                if waits[lane] {
                    sapling.settle(simd, sweep.split(lane, features, recipe.response), recipe, sink);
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
    sapling: &mut Sapling,
    splitter: &mut Splitter,
    recipe: &Recipe,
    cost: usize,
    sink: &mut impl Sink,
) -> bool {
    let Recipe { features, response, .. } = *recipe;
    while sapling.next_node(response) {
        let node = sapling.node();
        let split = match recipe.splits {
            _ if node.size as usize <= recipe.leaf_size || node.range == 0.0 => None,
            Splits::Best if cost <= Splitter::cost(&node) => return true,
            Splits::Best => {
                let (node, candidates) = sapling.node_with_candidates();
                splitter.best(features, response, &node, candidates)
            }
            Splits::Random => {
                let seed = sapling.draw_seed();
                let (node, candidates) = sapling.node_with_candidates();
                splitter.random(features, response, &node, candidates, seed)
            }
        };
        sapling.settle(simd, split, recipe, sink);
    }
    false
}
