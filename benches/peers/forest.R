# Times ranger on the work of `benches/forest.rs`, on one core. Run from the repository's root.
suppressMessages(library(ranger))
source("benches/peers/branches.R")

report <- function(name, x, y, repeats) {
  seconds <- replicate(repeats, system.time(gcFirst = FALSE, ranger(
    x = x, y = sample(y), probability = is.factor(y), num.threads = 1, write.forest = FALSE, verbose = FALSE
  ))[["elapsed"]])
  cat(sprintf("forest/%s\tranger\t%.4f\n", name, median(seconds)))
}
halves <- function(n) factor(seq_len(n) %% 2)

pool <- branches("fixtures/throat")
metadata <- read.delim("fixtures/throat/metadata.tsv")
report("throat", pool, factor(metadata$SmokingStatus), 21)
report("throat_regression", pool, metadata$PackYears, 21)
if (nzchar(Sys.getenv("RATIOMICS_DATA"))) {
  pool <- branches(file.path(Sys.getenv("RATIOMICS_DATA"), "gut_standin"))
  report("gut", pool, halves(nrow(pool)), 3)
}
for (n in c(50, 130, 260, 1000)) {
  x <- pool[(seq_len(n) - 1) %% nrow(pool) + 1, 1:1230]
  report(paste0("n_", n), x * runif(length(x), 0.5, 1.5), halves(n), if (n < 1000) 5 else 1)
}
