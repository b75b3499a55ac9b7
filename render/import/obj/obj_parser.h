#pragma once

#include "render/import/polygons/polygon_mesh.h"

namespace triptych::obj {

/// The lines and points drawn with one material, as indices of positions.
struct Wires {
    std::vector<uint32_t> lines;
    std::vector<uint32_t> points;
};

/// An OBJ file's statements. Text points into the file.
struct ParsedObj {
    PolygonMesh polygons;
    std::map<uint32_t, Wires> wires;          ///< By material.
    std::vector<std::string_view> materials;  ///< The first stands for none.
    std::vector<std::string_view> library_lines;
};

ParsedObj parse(std::string_view text, ImportContext& context);

}  // namespace triptych::obj
