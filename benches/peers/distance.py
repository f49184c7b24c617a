"""Times scikit-bio on the work of `benches/distance.rs`, on one core."""

import os
import timeit

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from skbio import DistanceMatrix, TreeNode
from skbio.diversity import beta_diversity
from skbio.stats.distance import permanova


def report(name, work, repeats):
    print(f"distance/{name}\tscikit-bio\t{min(timeit.repeat(work, number=1, repeat=repeats)):.4f}")


for samples in (500, 4000):
    points = np.random.default_rng(1).random((samples, 20))
    distances = DistanceMatrix(squareform(pdist(points, "braycurtis")))
    groups = np.arange(samples) % 2
    # The best of three leaves out Numba's compilation.
    report(f"permanova_{samples}", lambda: permanova(distances, groups, permutations=999, engine="numba"), 3)

if data := os.environ.get("RATIOMICS_DATA"):
    table = pd.read_csv(f"{data}/gut_standin/table.tsv", sep="\t", index_col=0, dtype={"feature": str}).T
    tree = TreeNode.read(f"{data}/gut_standin/tree.nwk", convert_underscores=False)
    report(
        "weighted_unifrac",
        lambda: beta_diversity("weighted_unifrac", table.values, taxa=list(table.columns), tree=tree, normalized=True),
        1,
    )
