# The level and the power of PERMANOVA beside vegan's, in the designs that a
# hand-made how() can permute. The arguments are the ratiomics program, a table
# of independent samples, and the number of data sets.
library(permute)
library(vegan)
arguments <- commandArgs(trailingOnly = TRUE)
pool <- t(read.delim(arguments[2], row.names = 1))
pool <- pool[, colMeans(pool > 0) >= 0.2]
folder <- tempdir()
set.seed(1)

# Each design has its visits, its formula, and the dose of its last term.
designs <- list(
  "three-groups" = list(visits = 1, formula = "age + three", dose = 3),
  between = list(visits = 2, formula = "age + group", dose = 0.6),
  within = list(visits = 2, formula = "age + late", dose = 0.15),
  interaction = list(visits = 2, formula = "group * late", dose = 0.6)
)

samples_of <- function(subjects, visits) {
  age <- runif(subjects)
  place <- rank(age + 2 * runif(subjects)) / subjects
  own <- rep(seq_len(subjects), each = visits)
  data.frame(
    sample = paste0("s", seq_along(own)), subject = paste0("p", own),
    age = age[own], group = place[own] > 0.7,
    three = letters[1 + (place > 0.5) + (place > 0.8)][own],
    late = duplicated(own)
  )
}

# The terms take reads from three sets of features. A visit adds some reads of
# another sample.
counts_of <- function(data, name, dose) {
  subject <- as.integer(factor(data$subject))
  own <- pool[sample(nrow(pool), max(subject))[subject], ]
  other <- pool[sample(nrow(pool), nrow(data), replace = TRUE), ]
  counts <- round(if (any(data$late)) 0.7 * own + 0.3 * other else own)
  doses <- switch(name,
    "three-groups" = cbind(data$age / 2, 0, dose * (data$three == "b")),
    between = cbind(data$age / 2, 0, dose * data$group),
    within = cbind(data$age / 2, 0, dose * data$late),
    interaction = with(data, cbind(group / 2, late / 2, dose * group * late))
  )
  kept <- (1 / 16)^doses[, sample(3, ncol(pool), replace = TRUE)]
  counts[] <- rbinom(length(counts), counts, kept)
  rownames(counts) <- data$sample
  counts
}

theirs <- function(d, data, name) {
  data$subject <- factor(data$subject)
  free <- how(nperm = 199)
  plots <- Plots(data$subject, type = "free")
  whole <- how(nperm = 199, within = Within("none"), plots = plots)
  inside <- how(nperm = 199, blocks = data$subject)
  table <- switch(name,
    "three-groups" = adonis2(d ~ age + three, data, free, by = "margin"),
    between = adonis2(d ~ age + group, data, whole, by = "margin"),
    within = adonis2(d ~ subject + late, data, inside, by = "terms"),
    interaction = adonis2(
      d ~ subject + late + I(group & late), data, inside,
      by = "terms"
    )
  )
  table[nrow(table) - 2, "Pr(>F)"]
}

both <- function(name, has_effect) {
  design <- designs[[name]]
  data <- samples_of(30, design$visits)
  counts <- counts_of(data, name, has_effect * design$dose)
  d <- vegdist(counts + 0.5, "aitchison")
  paths <- file.path(folder, c("distances.tsv", "metadata.tsv"))
  write.table(as.matrix(d), paths[1], sep = "\t", quote = FALSE, col.names = NA)
  write.table(data, paths[2], sep = "\t", quote = FALSE, row.names = FALSE)
  printed <- system2(arguments[1], c(
    "test --method permanova --permutations 199 --json --distances", paths[1],
    "--metadata", paths[2], "--formula", shQuote(design$formula),
    if (design$visits > 1) "--subject subject"
  ), stdout = TRUE)
  ours <- tail(jsonlite::fromJSON(printed)$terms$p_value, 1)
  c(ours, theirs(d, data, name)) <= 0.05
}

cat("design\teffect\tratiomics\tvegan\terror_of_difference\n")
for (name in names(designs)) {
  for (has_effect in c(FALSE, TRUE)) {
    rejects <- replicate(as.integer(arguments[3]), both(name, has_effect))
    error <- sd(rejects[1, ] - rejects[2, ]) / sqrt(ncol(rejects))
    cat(name, has_effect, round(c(rowMeans(rejects), error), 3), sep = "\t")
    cat("\n")
  }
}
