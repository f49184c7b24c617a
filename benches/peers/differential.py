"""Runs scikit-bio's ANCOM-BC on one data set of `cargo xtask differential`."""

import sys
import time
from pathlib import Path

import pandas as pd
from skbio.stats.composition import ancombc


def main(folder: Path) -> None:
    counts = pd.read_csv(folder / "table.tsv", sep="\t", index_col=0).T
    counts = counts.loc[:, (counts > 0).mean() >= 0.1]
    data = pd.read_csv(folder / "metadata.tsv", sep="\t", index_col=0)
    formula = "x + other" if data["other"].any() else "x"
    start = time.process_time()
    fits = ancombc(counts + 1, data, formula, p_adjust="bh").result
    fit = fits.xs("x", level="Covariate")
    found = fit.index[fit["qvalue"] <= 0.05]
    print("ANCOM-BC", time.process_time() - start, *found, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
