# The tests write some of their inputs with these libraries.
find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(ZLIB REQUIRED)

triptych_add_tests(import assimp::assimp draco::draco meshoptimizer::meshoptimizer ZLIB::ZLIB)
