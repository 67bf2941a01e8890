hydrate_tests(timing hydrate_control)
