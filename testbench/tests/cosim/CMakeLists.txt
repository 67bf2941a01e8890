hydrate_tests(cosim hydrate_app)

# These take minutes each.
foreach(design zu19eg zu15eg asic)
  add_test(NAME "cosim: thirteen frames on ${design}" COMMAND hydrate cosim --design ${design} --frames 13)
  set_tests_properties("cosim: thirteen frames on ${design}" PROPERTIES LABELS full)
endforeach()
