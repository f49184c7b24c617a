# RFtest of two groups with ranger. Prints whether it rejects, and stops as
# soon as it cannot. Arguments: a file of numbers, with each sample's group
# before its features; the numbers of samples and of permutations; the seed;
# the level.
arguments <- commandArgs(trailingOnly = TRUE)
settings <- as.numeric(arguments[-1])
numbers <- scan(arguments[1], quiet = TRUE)
values <- matrix(numbers, nrow = settings[1], byrow = TRUE)
groups <- factor(values[, 1])
features <- values[, -1]
colnames(features) <- paste0("branch_", seq_len(ncol(features)))
set.seed(settings[3])

error <- function(outcome) {
  forest <- ranger::ranger(
    x = features, y = outcome, probability = TRUE,
    num.threads = 1, write.forest = FALSE
  )
  forest$prediction.error
}

observed <- mean(replicate(3, error(groups)))
allowed <- floor(settings[4] * (settings[2] + 1) + 1e-9)
as_extreme <- 1
for (permutation in seq_len(settings[2])) {
  as_extreme <- as_extreme + (error(sample(groups)) <= observed)
  if (as_extreme > allowed) break
}
cat(tolower(as_extreme <= allowed))
