#include "render/core/parallel.h"
#include "render/import/common/text.h"
#include "render/import/obj/mtl.h"
#include "render/import/obj/obj_parser.h"
#include "render/import/readers.h"

namespace triptych {
namespace {

/// Gives the model one material for each of the file's names, in order.
void add_materials(Model& model, const obj::ParsedObj& parsed, bool vertex_colors,
                   ImportContext& context) {
    const auto library = obj::read_libraries(parsed.library_lines, context);
    std::map<std::string, const ClassicMaterial*> in_lower_case;
    for (const auto& [name, material] : library) in_lower_case[lower_case(name)] = &material;
    std::vector<ClassicMaterial> materials(parsed.materials.size());
    std::vector<size_t> undefined{0};
    materials[0].name = "default";
    for (size_t i = 1; i < materials.size(); ++i) {
        const std::string name(parsed.materials[i]);
        const auto exact = library.find(name);
        const ClassicMaterial* found =
            exact != library.end() ? &exact->second : in_lower_case[lower_case(name)];
        if (found) {
            materials[i] = *found;
            continue;
        }
        materials[i].name = name;
        undefined.push_back(i);
        context.warn(fmt::format("material {} is not defined, and drawn neutral", in_quotes(name)));
    }
    if (materials.size() == 1 && library.size() == 1) {
        context.warn("no material is chosen with 'usemtl', so the library's only one is used");
        materials[0] = library.begin()->second;
        undefined.clear();
    }
    add_classic_materials(model, materials, context);
    for (const size_t i : undefined) model.materials[i] = neutral_material(vertex_colors);
}

}  // namespace

Model read_obj(std::string_view bytes, ImportContext& context) {
    context.set_format("OBJ");
    obj::ParsedObj parsed = obj::parse(utf8_text(bytes), context);
    PolygonMesh& polygons = parsed.polygons;
    const bool vertex_colors = !polygons.colors.empty();
    Model model;
    const auto add_geometry = [&] {
        if (polygons.blocks.empty() && parsed.wires.empty()) {
            context.note("there are no faces, so the vertices are drawn as points");
            return add_point_cloud(model, std::move(polygons), 0, context);
        }
        for (auto& [material, wires] : parsed.wires) {
            add_primitives(model, polygons, Topology::lines, std::move(wires.lines), material,
                           context);
            add_primitives(model, polygons, Topology::points, std::move(wires.points), material,
                           context);
        }
        add_polygons(model, std::move(polygons), context);
    };
    run_both(add_geometry, [&] { add_materials(model, parsed, vertex_colors, context); });
    return model;
}

}  // namespace triptych
