# The share of each sample's reads below each branch, for the features present in two samples.
branches <- function(folder) {
  counts <- t(read.delim(file.path(folder, "table.tsv"), row.names = 1))
  counts <- counts[, colSums(counts > 0) >= 2]
  tree <- ape::keep.tip(ape::read.tree(file.path(folder, "tree.nwk")), colnames(counts))
  tree <- ape::reorder.phylo(tree, "postorder")
  sums <- matrix(0, nrow(counts), max(tree$edge))
  sums[, seq_len(ncol(counts))] <- counts[, tree$tip.label] / rowSums(counts)
  for (e in seq_len(nrow(tree$edge))) {
    sums[, tree$edge[e, 1]] <- rowSums(sums[, tree$edge[e, ]])
  }
  colnames(sums) <- paste0("b", seq_len(ncol(sums)))
  sums[, tree$edge[, 2]]
}
