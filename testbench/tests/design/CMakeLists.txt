hydrate_tests(design hydrate_design)
