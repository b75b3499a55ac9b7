#pragma once

#include "render/import/common/classic_material.h"

namespace triptych::obj {

/// Reads the libraries that the `mtllib` lines name. Whatever is missing or damaged is reported
/// and skipped. Of two materials with one name, the later is kept.
std::map<std::string, ClassicMaterial> read_libraries(std::span<const std::string_view> lines,
                                                      ImportContext& context);

}  // namespace triptych::obj
