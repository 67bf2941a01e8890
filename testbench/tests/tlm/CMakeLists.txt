hydrate_tests(tlm hydrate_tlm)
