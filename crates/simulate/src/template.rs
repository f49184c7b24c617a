use ratiomics_core::{CountTable, Matrix, Seed, summary};
use ratiomics_phylo::Tree;
use ratiomics_transform::rarefy;

use crate::draw::{coalescent, multinomial, normal, proportions};
use crate::{SimulateError, Zinb};

/// A pool of samples with its tree, from which [`crate::Resampled`] draws its studies.
#[derive(Clone, Debug)]
pub struct Template {
    table: CountTable,
    tree: Tree,
    /// For each node, its proportion of the features and of the reads.
    proportions: Vec<[f64; 2]>,
    /// The tip of each feature.
    tips: Vec<usize>,
}

/// The clades that stand in for the three lineages of the RFtest paper, as nodes of the template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lineages {
    /// About 15% of the features and 21% of the reads.
    pub a: usize,
    /// Within `a`: about 5% of the features and 11% of the reads.
    pub c: usize,
    /// Apart from `a`: about 13% of the features and 12% of the reads.
    pub w: usize,
}

impl Template {
    /// Takes a table of at least 20 features, and a tree that holds them.
    pub fn new(table: CountTable, tree: &Tree) -> Result<Self, SimulateError> {
        SimulateError::check_count("features", 20, table.features().len())?;
        let tree = tree.pruned(table.features())?;
        let sums = tree.abundances(&table)?;
        let reads = |node| sums.column(node).sum::<f64>();
        let proportions = |node| {
            [tree.tips(node).count() as f64 / table.features().len() as f64, reads(node) / reads(0)]
        };
        let (proportions, tips) =
            (tree.clade(0).map(proportions).collect(), tree.tips_of(table.features())?);
        Ok(Self { table, tree, proportions, tips })
    }

    /// A pool of about this many `samples` from a model, all rarefied to one depth.
    ///
    /// Twice as many are drawn, and the deeper half is kept.
    pub fn drawn(
        model: &Zinb,
        tree: &Tree,
        samples: usize,
        seed: Seed,
    ) -> Result<Self, SimulateError> {
        let table = model.draw(samples.saturating_mul(2), seed)?;
        let depth = summary::median(table.depths()).max(1.0) as u64;
        Self::new(rarefy(&table, depth, seed.purpose("rarefying"))?.0, tree)
    }

    /// An invented pool of 20,000 reads a sample, for when there is no real one. Its log-abundances
    /// take a random walk down a random tree, so relatives move together.
    pub fn invented(samples: usize, features: usize, seed: Seed) -> Result<Self, SimulateError> {
        SimulateError::check_count("features", 20, features)?;
        let (generator, mut logs) = (&mut seed.generator(), Matrix::zeros(samples, features));
        let empty = CountTable::with_numbered_ids(logs.clone())?;
        let tree = coalescent(empty.features(), generator);
        let tips = tree.tips_of(empty.features())?;
        let means = Vec::from_iter((0..features).map(|_| 2.5 * normal(generator)));
        for sample in 0..samples {
            let mut walk = Vec::<f64>::new();
            for node in tree.nodes() {
                let step = 0.7 * node.length.unwrap_or(0.0).sqrt() * normal(generator);
                walk.push(node.parent.map_or(0.0, |parent| walk[parent] + step));
            }
            (0..features).for_each(|j| logs[(sample, j)] = means[j] + walk[tips[j]]);
        }
        let counts = proportions(&logs).map_rows(features, |proportions, counts| {
            multinomial(proportions, 20_000, counts, generator)
        });
        Self::new(empty.with_values(counts)?, &tree)
    }

    /// The pool.
    pub fn table(&self) -> &CountTable {
        &self.table
    }

    /// Its tree.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// A clade's proportion of the features and of the reads.
    pub fn proportions(&self, node: usize) -> [f64; 2] {
        self.proportions[node]
    }

    /// The clades closest to the paper's in both proportions. The rule looks at no result.
    pub fn lineages(&self) -> Lineages {
        let closest = |target: [f64; 2], allowed: &dyn Fn(usize) -> bool| {
            let gap = |&node: &usize| {
                (self.proportions[node][0] - target[0]).hypot(self.proportions[node][1] - target[1])
            };
            let candidates = self.tree.clade(0).skip(1).filter(|&node| allowed(node));
            candidates.min_by(|one, other| gap(one).total_cmp(&gap(other)))
        };
        let a = closest([0.15, 0.211], &|_| true).unwrap_or(0);
        Lineages {
            a,
            c: closest([0.05, 0.109], &|node| node != a && self.tree.clade(a).contains(&node))
                .unwrap_or(a),
            w: closest([0.13, 0.12], &|node| self.are_apart(node, a)).unwrap_or(a),
        }
    }

    /// Disjoint clades of 5% to 20% of the features, largest first.
    pub fn major_lineages(&self) -> Vec<usize> {
        let mut candidates = Vec::from_iter(
            self.tree.clade(0).filter(|&node| (0.05..=0.2).contains(&self.proportions[node][0])),
        );
        candidates.sort_by(|&one, &other| {
            self.proportions[other][0].total_cmp(&self.proportions[one][0])
        });
        let mut chosen = Vec::new();
        for node in candidates {
            if chosen.iter().all(|&other| self.are_apart(node, other)) {
                chosen.push(node);
            }
        }
        chosen
    }

    fn are_apart(&self, one: usize, other: usize) -> bool {
        !self.tree.clade(one.min(other)).contains(&one.max(other))
    }

    pub(crate) fn is_within(&self, feature: usize, node: usize) -> bool {
        self.tree.clade(node).contains(&self.tips[feature])
    }
}
