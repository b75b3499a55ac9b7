cmake_minimum_required(VERSION 3.25)
project(Triptych VERSION 0.1.0 LANGUAGES C CXX)

option(TRIPTYCH_CUDA "Build the GPU path, if a CUDA compiler is found" ON)
option(TRIPTYCH_VIEWER "Build the window" ON)
option(TRIPTYCH_TESTS "Build the tests" ON)
option(TRIPTYCH_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Compilers.cmake)

add_subdirectory(kernels)
add_subdirectory(render)
add_subdirectory(app)
include(cmake/Install.cmake)
if(TRIPTYCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
