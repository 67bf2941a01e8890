pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo)

hydrate_library(drawing hydrate_app)
target_link_libraries(hydrate_drawing PRIVATE PkgConfig::CAIRO)
