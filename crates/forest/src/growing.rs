//! A tree while it grows: its bootstrap sample, and the nodes that are yet to be split.

use fearless_simd::Simd;
use rand::Rng;
use ratiomics_core::{Generator, Seed};

use crate::Response;
use crate::node::{Counts, Node, measure};
use crate::random::{Candidates, for_each_random, scale};
use crate::recipe::Recipe;
use crate::set::{self, WORD, words_for};
use crate::split::Split;

/// Receives trees in preorder, with the side above each threshold first.
pub(crate) trait Sink {
    fn begin_tree(&mut self);
    fn split(&mut self, split: &Split);

    /// `node` is the set of all samples that reach the leaf, even those not in `drawn`, so their
    /// predictions need no stored tree.
    fn leaf(&mut self, prediction: &[f64], node: &[u64], drawn: &[u64]);
}

#[derive(Debug)]
pub(crate) struct GrowingTree {
    generator: Generator,
    candidates: Candidates,
    /// How often each sample is in the bootstrap.
    draws: Vec<u32>,
    /// The set of samples that are in it at all.
    drawn: Vec<u64>,
    /// A stack of nodes with the present one on top, each a set of samples, drawn or not.
    waiting: Vec<u64>,
    /// The counts of each. Its length is the height of the stack.
    counts: Vec<Counts>,
    /// The parts of the present [`Node`].
    in_bag: Vec<u64>,
    means: Vec<f64>,
    size_and_range: (u32, f64),
}

impl Default for GrowingTree {
    fn default() -> Self {
        Self {
            generator: Seed::DEFAULT.generator(),
            candidates: Candidates::default(),
            draws: Vec::new(),
            drawn: Vec::new(),
            waiting: Vec::new(),
            counts: Vec::new(),
            in_bag: Vec::new(),
            means: Vec::new(),
            size_and_range: (0, 0.0),
        }
    }
}

impl GrowingTree {
    /// Starts a series of trees.
    pub fn prepare(&mut self, recipe: &Recipe, seed: Seed) {
        let samples = recipe.response.sample_count();
        self.generator = seed.generator();
        self.candidates.reset(recipe.features.feature_count(), recipe.mtry);
        self.draws.resize(samples, 0);
        self.drawn = vec![0; words_for(samples)];
        self.in_bag.resize(words_for(samples), 0);
        self.means.resize(recipe.response.width(), 0.0);
    }

    /// Draws the samples of a new tree, and puts its root on the stack.
    #[inline(always)]
    pub fn plant(&mut self, response: &Response) {
        let (samples, draws) = (self.draws.len(), self.draws.as_mut_slice());
        draws.fill(0);
        for_each_random(samples, &mut self.generator, |_, random| {
            draws[scale(random, samples)] += 1
        });
        self.waiting.clear();
        self.waiting.resize(self.drawn.len(), 0);
        for ((draws, drawn), root) in draws.chunks(WORD).zip(&mut self.drawn).zip(&mut self.waiting)
        {
            *drawn = draws
                .iter()
                .enumerate()
                .fold(0, |word, (bit, &draws)| word | u64::from(draws > 0) << bit);
            *root = u64::MAX >> (WORD - draws.len());
        }
        self.counts.push(Counts::of_all(response, draws));
    }

    pub fn draws(&self) -> &[u32] {
        &self.draws
    }

    pub fn draw_seed(&mut self) -> Seed {
        Seed::new(self.generator.next_u64())
    }

    /// Makes the top of the stack the present node, or says false if the tree is grown.
    #[inline(always)]
    pub fn next_node(&mut self, response: &Response) -> bool {
        let Some(&counts) = self.counts.last() else { return false };
        let top = &self.waiting[(self.counts.len() - 1) * self.drawn.len()..];
        self.in_bag
            .iter_mut()
            .zip(set::both(top, &self.drawn))
            .for_each(|(word, both)| *word = both);
        self.size_and_range = measure(response, counts, &self.in_bag, &self.draws, &mut self.means);
        true
    }

    /// The present node.
    #[inline(always)]
    pub fn node(&self) -> Node<'_> {
        let (size, range) = self.size_and_range;
        Node { set: &self.in_bag, draws: &self.draws, size, means: &self.means, range }
    }

    /// The present node, with a fresh draw of features.
    #[inline(always)]
    pub fn node_with_candidates(&mut self) -> (Node<'_>, &[u32]) {
        self.candidates.draw(&mut self.generator);
        (self.node(), self.candidates.latest())
    }

    /// Splits the present node, or without a split makes it a leaf.
    #[inline(always)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        split: Option<Split>,
        recipe: &Recipe,
        sink: &mut impl Sink,
    ) {
        let Some(counts) = self.counts.pop() else { return };
        let (words, top) = (self.drawn.len(), self.counts.len() * self.drawn.len());
        let Some(split) = split else {
            recipe.response.decide(&mut self.means);
            return sink.leaf(&self.means, &self.waiting[top..top + words], &self.drawn);
        };
        sink.split(&split);
        if self.waiting.len() < top + 2 * words {
            self.waiting.resize(top + 2 * words, 0);
        }
        let (below, above) = self.waiting[top..].split_at_mut(words);
        set::divide(simd, recipe.features.ranks(split.feature), split.rank, below, above);
        let above = match split.above {
            Some(counts) => counts,
            None => Counts::of(recipe.response, set::both(above, &self.drawn), &self.draws),
        };
        self.counts.extend([counts - above, above]);
    }
}
