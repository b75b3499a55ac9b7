find_package(glad REQUIRED)
find_package(glfw3 3.4 REQUIRED)
# Dear ImGui and ImPlot have no CMake package of their own, and distributions differ.
find_path(IMGUI_INCLUDE_DIR imgui_impl_glfw.h PATH_SUFFIXES imgui REQUIRED)
find_path(IMPLOT_INCLUDE_DIR implot.h PATH_SUFFIXES implot REQUIRED)
find_library(IMGUI_LIBRARY imgui REQUIRED)
find_library(IMPLOT_LIBRARY implot REQUIRED)

set(font_folders $ENV{CONDA_PREFIX}/fonts /usr/share/fonts/truetype/ibm-plex
    /usr/share/fonts/truetype/dejavu)
find_file(TRIPTYCH_TEXT_FONT NAMES IBMPlexSans-Text.ttf DejaVuSans.ttf PATHS ${font_folders})
find_file(TRIPTYCH_HEADING_FONT NAMES IBMPlexSans-SemiBold.ttf DejaVuSans-Bold.ttf
    PATHS ${font_folders})

add_library(triptych_window MODULE)
triptych_add_sources(triptych_window .)
set_target_properties(triptych_window PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(triptych_window PRIVATE GLFW_INCLUDE_NONE IMGUI_DEFINE_MATH_OPERATORS)
target_include_directories(triptych_window SYSTEM PRIVATE ${IMGUI_INCLUDE_DIR}
    ${IMPLOT_INCLUDE_DIR})
target_link_libraries(triptych_window PRIVATE triptych_render glad::glad glfw ${IMPLOT_LIBRARY}
    ${IMGUI_LIBRARY} nlohmann_json::nlohmann_json Threads::Threads)
target_link_options(triptych_window PRIVATE LINKER:--no-undefined)
if(TRIPTYCH_CUDA)
    target_link_libraries(triptych_window PRIVATE CUDA::cudart_static)
endif()
add_dependencies(triptych triptych_window)

function(embed name input)
    set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    add_custom_command(OUTPUT ${output} DEPENDS ${script} $<$<BOOL:${input}>:${input}> VERBATIM
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${input} -DOUTPUT=${output} -P ${script})
    target_sources(triptych_window PRIVATE ${output})
endfunction()

embed(picture_vertex_shader ${PROJECT_SOURCE_DIR}/shaders/picture.vert)
embed(picture_fragment_shader ${PROJECT_SOURCE_DIR}/shaders/picture.frag)
embed(text_font ${TRIPTYCH_TEXT_FONT})
embed(heading_font ${TRIPTYCH_HEADING_FONT})
