use std::cmp::Reverse;
use std::collections::HashMap;

use petgraph::graph::DiGraph;
use ratiomics_core::{Groups, summary};
use ratiomics_select::ScoredRatio;

use crate::{Prepared, SelEnergyError};

/// One log-ratio of a [`Signature`].
#[derive(Clone, Debug, PartialEq)]
pub struct Ratio {
    /// Its differential compositional variation.
    pub score: f64,
    /// Its natural logarithm in each sample.
    pub values: Vec<f64>,
    /// The mean of those values in each group, in the order of [`Signature::groups`].
    pub group_means: Vec<f64>,
    /// Its direction: the group with the largest mean.
    pub highest_in: usize,
}

/// The selected log-ratios, as a network without cycles.
#[derive(Clone, Debug)]
pub struct Signature {
    network: DiGraph<String, Ratio>,
    groups: Vec<String>,
}

impl Signature {
    /// Describes `ratios`. Each is turned so that the feature with more ratios is its numerator.
    pub fn new(
        prepared: &Prepared,
        ratios: &[ScoredRatio],
        groups: &Groups,
    ) -> Result<Self, SelEnergyError> {
        let partition = groups.partition();
        prepared.check(partition)?;
        let ends = |ratio: &ScoredRatio| [ratio.numerator, ratio.denominator];
        let degree = |feature| ratios.iter().flat_map(ends).filter(|&end| end == feature).count();

        let (mut network, mut nodes) = (DiGraph::new(), HashMap::new());
        for ratio in ratios {
            let mut features = ends(ratio);
            features.sort_by_key(|&feature| Reverse(degree(feature)));
            let values = prepared.dcv().log_ratio(features[0], features[1]);
            let group_means = partition.means(values.iter().copied());
            let highest_in = summary::argsort(&group_means)[group_means.len() - 1];
            let [from, to] = features.map(|feature| {
                *nodes
                    .entry(feature)
                    .or_insert_with(|| network.add_node(prepared.features()[feature].clone()))
            });
            network.add_edge(
                from,
                to,
                Ratio { score: ratio.score.into(), values, group_means, highest_in },
            );
        }
        Ok(Self { network, groups: groups.factor().levels().to_vec() })
    }

    /// Features as nodes, and ratios as edges from numerator to denominator.
    pub fn network(&self) -> &DiGraph<String, Ratio> {
        &self.network
    }

    /// The names of the groups.
    pub fn groups(&self) -> &[String] {
        &self.groups
    }

    /// Each numerator and denominator with their ratio, best score first.
    pub fn ratios(&self) -> impl ExactSizeIterator<Item = (&str, &str, &Ratio)> {
        self.network.raw_edges().iter().map(|edge| {
            (
                self.network[edge.source()].as_str(),
                self.network[edge.target()].as_str(),
                &edge.weight,
            )
        })
    }

    /// The feature that is part of more ratios than any other, if there is one.
    pub fn hub(&self) -> Option<&str> {
        let degree = |node| self.network.neighbors_undirected(node).count();
        let hub = self.network.node_indices().max_by_key(|&node| degree(node))?;
        let rivals = self.network.node_indices().filter(|&node| degree(node) == degree(hub));
        (rivals.count() == 1).then(|| self.network[hub].as_str())
    }
}
