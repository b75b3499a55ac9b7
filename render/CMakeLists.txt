# Everything that works without a window.
find_package(embree 4 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_library(triptych_render SHARED)
triptych_add_sources(triptych_render . ../scenes)
set_target_properties(triptych_render PROPERTIES OUTPUT_NAME triptych)
target_compile_definitions(triptych_render PUBLIC TRIPTYCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(triptych_render
    PUBLIC triptych_headers fmt::fmt TBB::tbb
    PRIVATE embree hwy::hwy meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
if(TRIPTYCH_CUDA)
    target_link_libraries(triptych_render PRIVATE triptych_kernels)
endif()

include(import/Libraries.cmake)
