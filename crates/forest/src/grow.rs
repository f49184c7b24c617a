//! The one tree grower. What becomes of its nodes is up to a [`Sink`].

use fearless_simd::{Level, dispatch};
use rand::Rng;
use ratiomics_core::{DataError, Generator, Seed};

use crate::node::Node;
use crate::set::{divide, words_for};
use crate::split::{Split, Splitter};
use crate::{Features, ForestError, Options, Response, Splits};

/// Trees are grown in runs of this many: enough to share the setup, few enough to share out.
const RUN: usize = 10;

/// The number of trees and the seed of each run of a forest.
pub(crate) fn runs(trees: usize, seed: Seed) -> impl Iterator<Item = (usize, Seed)> {
    (0..trees).step_by(RUN).map(move |first| (RUN.min(trees - first), seed.child(first as u64)))
}

/// Receives trees in preorder, with the side above each threshold first.
pub(crate) trait Sink {
    fn begin_tree(&mut self);
    fn split(&mut self, split: &Split);

    /// `node` is the set of all samples that reach the leaf, even those not in `drawn`, so their
    /// predictions need no stored tree.
    fn leaf(&mut self, prediction: &[f64], node: &[u64], drawn: &[u64]);
}

/// A forest's inputs, checked and with every default filled in.
pub(crate) struct Recipe<'a> {
    pub features: &'a Features,
    pub response: &'a Response,
    candidates: usize,
    leaf_size: usize,
    splits: Splits,
    level: Level,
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
            level: Level::new(),
        })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Grower {
    splitter: Splitter,
    /// How often each sample is in the bootstrap.
    draws: Vec<u32>,
    /// The set of samples that are in it at all.
    drawn: Vec<u64>,
    /// A stack of the nodes yet to be grown, each a set of samples, drawn or not.
    waiting: Vec<u64>,
    /// The sum of each one's terms. Its length is the height of the stack.
    sums: Vec<u64>,
    /// The drawn samples of the present node.
    in_bag: Vec<u64>,

    /// All features, with the present node's candidates first.
    pool: Vec<u32>,
    means: Vec<f64>,
}

impl Grower {
    pub fn prepare(&mut self, recipe: &Recipe) {
        let samples = recipe.features.sample_count();
        self.splitter.reserve(recipe.features, recipe.candidates);

        self.draws.resize(samples, 0);
        self.drawn.resize(words_for(samples), 0);
        self.in_bag.resize(words_for(samples), 0);

        self.means.resize(recipe.response.width(), 0.0);
    }

    /// Grows a run of trees, after [`Grower::prepare`]. Each run depends on nothing but its seed.
    pub fn grow_run(&mut self, recipe: &Recipe, trees: usize, seed: Seed, sink: &mut impl Sink) {
        self.pool.clear();
        self.pool.extend(0..recipe.features.feature_count() as u32);
        let mut generator = seed.generator();
        (0..trees).for_each(|_| self.grow(recipe, &mut generator, sink));
    }

    fn grow(&mut self, recipe: &Recipe, generator: &mut Generator, sink: &mut impl Sink) {
        let Recipe { features, response, level, .. } = *recipe;
        sink.begin_tree();
        self.bootstrap(generator);
        self.sums.push(self.splitter.terms.start_tree(response, &self.draws));

        let words = self.drawn.len();
        while let Some(sum) = self.sums.pop() {
            let top = self.sums.len() * words;
            let node = self.waiting[top..].iter().zip(&self.drawn);
            self.in_bag.iter_mut().zip(node).for_each(|(word, (node, drawn))| *word = node & drawn);
            let node = Node::new(response, sum, &self.in_bag, &self.draws, &mut self.means);

            let split = (node.size as usize > recipe.leaf_size && node.range > 0.0).then(|| {
                let candidates = draw_candidates(&mut self.pool, recipe.candidates, generator);
                self.splitter.lists.gather(level, features, candidates, &node);
                let best = dispatch!(level, simd => self.splitter.score(simd, features, response, &node));
                match recipe.splits {
                    Splits::Best => dispatch!(level, simd => self.splitter.best(simd, features, candidates, best)),
                    Splits::Random => self.splitter.random(features, candidates, &node, generator),
                }
            });
            if let Some(split) = split.flatten() {
                sink.split(&split);
                self.sums.extend([sum.wrapping_sub(split.sum_above), split.sum_above]);
                if self.waiting.len() < top + 2 * words {
                    self.waiting.resize(top + 2 * words, 0);
                }
                let (below, above) = self.waiting[top..].split_at_mut(words);
                dispatch!(level, simd => divide(simd, features.ranks(split.feature), split.rank, below, above));
            } else {
                response.decide(&mut self.means);
                sink.leaf(&self.means, &self.waiting[top..top + words], &self.drawn);
            }
        }
    }

    /// Draws the samples, and puts the root on the stack.
    fn bootstrap(&mut self, generator: &mut Generator) {
        let (samples, draws) = (self.draws.len(), self.draws.as_mut_slice());
        draws.fill(0);
        for_each_random(samples, generator, |_, random| draws[scale(random, samples)] += 1);
        self.drawn.fill(0);
        self.waiting.clear();
        self.waiting.resize(self.drawn.len(), 0);
        for ((draws, drawn), root) in draws.chunks(64).zip(&mut self.drawn).zip(&mut self.waiting) {
            *drawn = draws.iter().rev().fold(0, |word, &draws| word << 1 | u64::from(draws > 0));
            *root = u64::MAX >> (64 - draws.len());
        }
    }
}

/// A partial Fisher–Yates shuffle.
#[inline(never)]
fn draw_candidates<'a>(pool: &'a mut [u32], count: usize, generator: &mut Generator) -> &'a [u32] {
    for_each_random(count, generator, |place, random| {
        pool.swap(place, place + scale(random, pool.len() - place))
    });
    &pool[..count]
}

/// Calls `visit` with each index and 32 random bits. Drawing is a tenth of a small tree's time, so
/// both halves of each of the generator's numbers are used.
#[inline(always)]
fn for_each_random(count: usize, generator: &mut Generator, mut visit: impl FnMut(usize, u32)) {
    for pair in 0..count / 2 {
        let bits = generator.next_u64();
        visit(2 * pair, bits as u32);
        visit(2 * pair + 1, (bits >> 32) as u32);
    }
    if count % 2 == 1 {
        visit(count - 1, generator.next_u32());
    }
}

/// A number below `bound`, uniform to one part in 2³² / `bound`.
#[inline(always)]
fn scale(random: u32, bound: usize) -> usize {
    ((u64::from(random) * bound as u64) >> 32) as usize
}
