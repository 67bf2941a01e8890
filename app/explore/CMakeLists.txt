find_package(pagmo REQUIRED)

hydrate_library(explore hydrate_app)
target_link_libraries(hydrate_explore PRIVATE Pagmo::pagmo)
