# Benchmarks beside other programs. They are built with the tests, but are not run as tests.
find_package(assimp REQUIRED)

add_executable(load_benchmark load_benchmark.cpp load_samples.cpp)
target_link_libraries(load_benchmark PRIVATE triptych_test_support assimp::assimp)

# Other renderers to compare with. Mesa is opened at run time, so building needs only GL's header.
find_path(GL_CORE_INCLUDE_DIR GL/glcorearb.h REQUIRED)

add_library(triptych_mesa STATIC)
triptych_add_sources(triptych_mesa mesa)
target_include_directories(triptych_mesa SYSTEM PRIVATE ${GL_CORE_INCLUDE_DIR})
target_link_libraries(triptych_mesa PUBLIC triptych_render PRIVATE ${CMAKE_DL_LIBS})

add_executable(llvmpipe_peer llvmpipe_peer.cpp)
target_link_libraries(llvmpipe_peer PRIVATE triptych_mesa)

add_executable(raster_frame_benchmark raster_frame_benchmark.cpp)
target_link_libraries(raster_frame_benchmark PRIVATE triptych_render)
