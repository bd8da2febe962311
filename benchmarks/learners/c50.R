# C5.0 on DATA with TRIALS and RULES. Prints C5.0's own report, whose last line is its time without R's.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1], stringsAsFactors = TRUE)
model <- C50::C5.0(
  table[setdiff(names(table), c("label", "weight"))], table$label, weights = table[["weight"]],
  trials = as.integer(arguments[2]), rules = as.logical(arguments[3]),
  control = C50::C5.0Control(subset = FALSE, earlyStopping = FALSE)
)
cat(model$output)
