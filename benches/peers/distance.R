# Times vegan and energy on the work of `benches/distance.rs`, on one core.
suppressMessages({ library(vegan); library(energy) })
points <- matrix(runif(500 * 20), 500)
d <- vegdist(points)
data <- data.frame(group = factor(seq_len(500) %% 2), site = factor(seq_len(500) %% 3), z = points[, 1])
report <- function(name, peer, work) cat(sprintf("distance/%s\t%s\t%.4f\n", name, peer, system.time(work)[["elapsed"]]))

report("permanova_covariate", "vegan", adonis2(d ~ z + group, data, permutations = 999, by = "margin"))
report("permanova_terms", "vegan", adonis2(d ~ group + site + z, data, permutations = 999, by = "margin"))
report("anosim", "vegan", anosim(d, data$group, permutations = 999))
report("energy", "energy", eqdist.etest(d, sizes = c(250, 250), distance = TRUE, R = 999))
