# The host/device headers, and the CUDA kernels built on them.
find_package(glm REQUIRED)

add_library(triptych_headers INTERFACE)
target_include_directories(triptych_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_definitions(triptych_headers INTERFACE TRIPTYCH_CUDA=$<BOOL:${TRIPTYCH_CUDA}>)
target_link_libraries(triptych_headers INTERFACE glm::glm-header-only)

if(TRIPTYCH_CUDA)
    add_library(triptych_kernels OBJECT)
    triptych_add_sources(triptych_kernels .)
    target_link_libraries(triptych_kernels PUBLIC triptych_headers CUDA::cudart_static)
endif()
