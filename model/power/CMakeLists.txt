hydrate_library(power hydrate_design)
