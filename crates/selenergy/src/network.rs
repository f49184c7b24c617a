use petgraph::graph::UnGraph;
use petgraph::visit::GetAdjacencyMatrix;

/// The global clustering coefficient of the network that has the given log-ratios as its edges: the
/// share of its paths of two edges that a third edge closes.
///
/// Each triangle is a redundant ratio, so a [`crate::Signature`] has 0. There is no value if no two
/// ratios share a feature.
pub fn clustering_coefficient(ratios: impl IntoIterator<Item = (usize, usize)>) -> Option<f64> {
    let edges = ratios.into_iter().filter(|(one, other)| one != other);
    let edges = std::collections::BTreeSet::from_iter(
        edges.map(|(one, other)| (one.min(other), one.max(other))),
    );
    let network = UnGraph::<(), (), usize>::from_edges(edges);
    let (adjacency, mut paths, mut closed) = (network.adjacency_matrix(), 0_u64, 0_u64);
    for middle in network.node_indices() {
        let ends = Vec::from_iter(network.neighbors(middle));
        for (one, other) in ratiomics_core::pairs::all(ends.len()) {
            paths += 1;
            closed += u64::from(network.is_adjacent(&adjacency, ends[one], ends[other]));
        }
    }
    (paths > 0).then(|| closed as f64 / paths as f64)
}
