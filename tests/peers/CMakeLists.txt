# Benchmarks beside other programs. They are built with the tests, but are not run as tests.
find_package(assimp REQUIRED)

add_executable(load_benchmark load_benchmark.cpp load_samples.cpp)
target_link_libraries(load_benchmark PRIVATE triptych_test_support assimp::assimp)
