# The host/device headers, and the CUDA kernels built on them.
find_package(glm REQUIRED)

add_library(triptych_headers INTERFACE)
target_include_directories(triptych_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
# Without XYZW_ONLY, glm's vectors are unions, for whose constants nvcc 13.0 emits invalid code.
target_compile_definitions(triptych_headers INTERFACE GLM_FORCE_XYZW_ONLY
    TRIPTYCH_CUDA=$<BOOL:${TRIPTYCH_CUDA}>)
target_link_libraries(triptych_headers INTERFACE glm::glm-header-only)

if(TRIPTYCH_CUDA)
    add_library(triptych_kernels OBJECT)
    triptych_add_sources(triptych_kernels .)
    target_link_libraries(triptych_kernels PUBLIC triptych_headers CUDA::cudart_static)
endif()
