# Languages, warnings and code generation shared by every target.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)  # GNU ld lists its inputs without escaping spaces.
set(CMAKE_COMPILE_WARNING_AS_ERROR ${TRIPTYCH_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Designated initialisers rely on default member values, hence the one silenced warning.
set(host_options -Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno
    -fno-trapping-math -fno-semantic-interposition)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${host_options}>")

if(TRIPTYCH_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
    if(NOT CMAKE_CUDA_COMPILER)
        message(STATUS "No CUDA compiler found: building without the GPU path")
        set(TRIPTYCH_CUDA OFF)
    endif()
endif()

if(TRIPTYCH_CUDA)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
        execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
        if(no_gpu)
            set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real CACHE STRING "GPUs to compile for")
        else()
            set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "GPUs to compile for")
        endif()
    endif()
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    set(CMAKE_CUDA_STANDARD 20)
    # 20012: glm marks its defaulted constructors __host__ __device__, which is harmless.
    set(cuda_options --expt-relaxed-constexpr --extended-lambda --use_fast_math -lineinfo
        --diag-suppress=20012 -Xcompiler=-Wall)
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
endif()

# Adds every source below the current folder to a target. CUDA files, and folders named gpu or
# cuda, are left out of a build without CUDA.
function(triptych_add_sources target)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE host_patterns)
    list(TRANSFORM ARGN APPEND /*.cu OUTPUT_VARIABLE device_patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
        ${host_patterns} ${device_patterns})
    if(NOT TRIPTYCH_CUDA)
        list(FILTER sources EXCLUDE REGEX "\\.cu$|(^|/)(gpu|cuda)/")
    endif()
    target_sources(${target} PRIVATE ${sources})
endfunction()
