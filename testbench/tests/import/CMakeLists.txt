find_package(OpenMP REQUIRED)
hydrate_tests(import hydrate_import OpenMP::OpenMP_CXX)
set_target_properties(test_import PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
