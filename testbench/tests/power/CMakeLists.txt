hydrate_tests(power hydrate_power)
