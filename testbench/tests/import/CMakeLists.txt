find_package(OpenMP REQUIRED)
hydrate_tests(import hydrate_import OpenMP::OpenMP_CXX)
