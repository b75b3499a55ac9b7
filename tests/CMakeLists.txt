find_package(GTest REQUIRED)
include(GoogleTest)

add_library(triptych_test_support STATIC)
triptych_add_sources(triptych_test_support support)
target_compile_definitions(triptych_test_support PRIVATE
    TRIPTYCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(triptych_test_support PUBLIC triptych_render GTest::gmock)

# Builds the folder `name` into one test program; further arguments are libraries that it needs.
function(triptych_add_tests name)
    add_executable(${name}_tests)
    triptych_add_sources(${name}_tests .)
    target_link_libraries(${name}_tests PRIVATE triptych_test_support GTest::gtest_main ${ARGN})
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
