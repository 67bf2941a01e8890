find_library(CSV_LIBRARY csv REQUIRED)
find_package(ZLIB REQUIRED)

hydrate_library(base fmt::fmt PkgConfig::XXHASH ${CSV_LIBRARY} ZLIB::ZLIB)
target_compile_definitions(hydrate_base PRIVATE HYDRATE_DATA_FOLDER="${PROJECT_SOURCE_DIR}"
                                        PUBLIC HYDRATE_VERSION="${PROJECT_VERSION}")
