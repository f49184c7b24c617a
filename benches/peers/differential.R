# Runs ZicoSeq and LinDA on one data set of `cargo xtask differential`.
folder <- commandArgs(trailingOnly = TRUE)[1]
path <- function(name) file.path(folder, name)
counts <- read.delim(path("table.tsv"), row.names = 1, check.names = FALSE)
counts <- as.matrix(counts[rowMeans(counts > 0) >= 0.1, ])
data <- read.delim(path("metadata.tsv"), row.names = 1)
other <- if (sd(data$other) > 0) "other"

report <- function(peer, package, q_values) {
  if (requireNamespace(package, quietly = TRUE)) {
    seconds <- system.time(capture.output(q_values))[["user.self"]]
    cat(peer, seconds, names(which(q_values <= 0.05)), sep = "\t")
    cat("\n")
  }
}

report("ZicoSeq", "GUniFrac", {
  GUniFrac::ZicoSeq(data, counts, "x", other, verbose = FALSE)$p.adj.fdr
})
report("LinDA", "MicrobiomeStat", {
  formula <- paste(c("~ x", other), collapse = " + ")
  fit <- MicrobiomeStat::linda(counts, data, formula = formula)$output$x
  setNames(fit$padj, rownames(fit))
})
