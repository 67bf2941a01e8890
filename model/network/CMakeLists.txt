hydrate_library(network hydrate_kernels hydrate_media)
target_link_libraries(hydrate_network PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
# Seeded values must not depend on whether the host fuses multiplication and addition.
target_compile_options(hydrate_network PRIVATE -ffp-contract=off)
# These loop over every weight or sum.
set_source_files_properties(validate.cpp seeding.cpp seeded_samples.cpp PROPERTIES COMPILE_OPTIONS -O3)
