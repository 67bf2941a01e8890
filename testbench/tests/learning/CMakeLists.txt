hydrate_tests(learning hydrate_learning hydrate_catalogue)
target_sources(test_learning PRIVATE ../app/program.cpp)
add_dependencies(test_learning hydrate)
target_compile_definitions(test_learning PRIVATE HYDRATE_PROGRAM="$<TARGET_FILE:hydrate>")

# A stand-in for Video4Linux's driver, which the test preloads.
add_library(mock_camera MODULE camera/mock_camera.cpp)
target_link_libraries(mock_camera PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test_learning mock_camera)
target_compile_definitions(test_learning PRIVATE MOCK_CAMERA="$<TARGET_FILE:mock_camera>")
