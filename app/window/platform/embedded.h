#pragma once

#include <string_view>

/// Files that the build compiles into the module. A font is empty if none was found.
namespace triptych::embedded {

extern const std::string_view picture_vertex_shader;
extern const std::string_view picture_fragment_shader;
extern const std::string_view text_font;
extern const std::string_view heading_font;

}  // namespace triptych::embedded
