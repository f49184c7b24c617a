# Times the installed R packages on one input of `cargo xtask bench`, from the table in memory.
arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[1]
shape <- arguments[2]
permutations <- as.integer(arguments[3])

counts <- t(read.delim(file.path(folder, "table.tsv"), row.names = 1))
counts <- counts[, colSums(counts) > 0]
data <- read.delim(file.path(folder, "metadata.tsv"), stringsAsFactors = TRUE)
shares <- counts / rowSums(counts)
common <- function(share) counts[, colMeans(counts > 0) >= share]
aitchison <- function() {
  logs <- log(common(0.1) + 0.5)
  dist(logs - rowMeans(logs))
}
tree <- function() ape::keep.tip(ape::read.tree(file.path(folder, "tree.nwk")), colnames(counts))

report <- function(job, peer, work, times = 1) {
  if (suppressMessages(requireNamespace(peer, quietly = TRUE))) {
    seconds <- try(system.time(suppressMessages(work))[["elapsed"]], silent = TRUE)
    if (is.numeric(seconds)) cat(sprintf("%s\t%s\t%.4f\n", job, peer, times * seconds))
  }
}

report("bray", "vegan", vegan::vegdist(shares))
report("generalized-unifrac", "GUniFrac", GUniFrac::GUniFrac(counts, tree(), alpha = 0.5, verbose = FALSE))
report("empirical", "propr", propr::propr(common(0.8), metric = "rho", ivar = "clr", p = 0))

# None of these can permute subjects of unequal size, or take a survival time.
if (shape %in% c("covariates", "adjusted-groups", "terms")) {
  report("permanova", "vegan", vegan::adonis2(aitchison() ~ age + site + outcome, data, permutations, by = "margin"))
} else if (!shape %in% c("subjects", "trial", "survival")) {
  report("permanova", "vegan", vegan::adonis2(aitchison() ~ outcome, data, permutations))
  report("anosim", "vegan", vegan::anosim(aitchison(), data$outcome, permutations))
  report("permdisp", "vegan", vegan::permutest(vegan::betadisper(aitchison(), data$outcome), permutations = permutations))
  grouped <- order(data$outcome)
  report("energy", "energy", energy::eqdist.etest(
    as.dist(as.matrix(aitchison())[grouped, grouped]), table(data$outcome), distance = TRUE, R = permutations
  ))
  if (requireNamespace("ape", quietly = TRUE)) {
    source("benches/peers/branches.R")
    x <- branches(folder)
    # Three forests are timed, of the permutations + 3 in a test.
    report("forest", "ranger", times = (permutations + 3) / 3, for (forest in 1:3) ranger::ranger(
      x = x, y = sample(data$outcome), probability = TRUE, num.threads = 1, write.forest = FALSE, verbose = FALSE
    ))
  }
}
