# Times propr on a table of the size in `benches/proportion.rs`, on one core.
suppressMessages(library(propr))
counts <- matrix(rpois(500 * 5000, 10 * exp(rnorm(500 * 5000))), 500)
seconds <- system.time(suppressMessages(propr(counts, metric = "rho", ivar = "clr", p = 0)))[["elapsed"]]
cat(sprintf("proportion/empirical_500x5000\tpropr\t%.4f\n", seconds))
