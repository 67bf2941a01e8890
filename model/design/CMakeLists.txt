hydrate_library(design hydrate_base tomlplusplus::tomlplusplus)
