#include "render/core/parallel.h"
#include "render/import/gltf/sections.h"
#include "render/import/readers.h"

namespace triptych {
namespace {

using gltf::Json;

bool is_supported(std::string_view extension) {
    static const std::set<std::string_view> supported{"EXT_mesh_gpu_instancing",
                                                      "EXT_meshopt_compression",
                                                      "EXT_texture_webp",
                                                      "KHR_draco_mesh_compression",
                                                      "KHR_lights_punctual",
                                                      "KHR_materials_anisotropy",
                                                      "KHR_materials_clearcoat",
                                                      "KHR_materials_emissive_strength",
                                                      "KHR_materials_ior",
                                                      "KHR_materials_iridescence",
                                                      "KHR_materials_pbrSpecularGlossiness",
                                                      "KHR_materials_sheen",
                                                      "KHR_materials_specular",
                                                      "KHR_materials_transmission",
                                                      "KHR_materials_unlit",
                                                      "KHR_materials_variants",
                                                      "KHR_materials_volume",
                                                      "KHR_mesh_quantization",
                                                      "KHR_meshopt_compression",
                                                      "KHR_node_visibility",
                                                      "KHR_texture_transform",
                                                      "KHR_xmp",
                                                      "KHR_xmp_json_ld"};
    return supported.contains(extension);
}

/// Going by the naming convention: whether the shapes come out right without it.
bool spares_geometry(std::string_view extension) {
    return std::ranges::any_of(
        std::array{"_material", "_texture", "_light", "_technique", "_animation", "_audio"},
        [&](const char* topic) { return extension.find(topic) != std::string_view::npos; });
}

}  // namespace

void gltf::check_extensions(Json root, ImportContext& context) {
    for (const char* list : {"extensionsRequired", "extensionsUsed"}) {
        for (const Json entry : root[list].items()) {
            const std::string_view name = entry.text();
            if (is_supported(name)) continue;
            if (entry.key() == "extensionsRequired" && !spares_geometry(name)) {
                throw Error(fmt::format("it requires the extension {}, which is not supported",
                                        in_quotes(name)));
            }
            context.warn(
                fmt::format("the extension {} is not supported, ignored", in_quotes(name)));
        }
    }
}

Model read_gltf(std::string_view bytes, ImportContext& context) {
    context.set_format(bytes.starts_with("glTF") ? "GLB" : "glTF");
    const gltf::Document document(bytes, context);
    Model model;
    for (const Json variant :
         document.root().extension("KHR_materials_variants")["variants"].items()) {
        model.variants.push_back(name_of(variant, "variant", model.variants.size()));
    }
    const std::vector<uint32_t> node_places = read_nodes(document, model);
    run_both(
        [&] {
            read_meshes(document, model);
            model.clips = read_clips(document, node_places);
        },
        [&] { read_materials(document, model); });
    return model;
}

}  // namespace triptych
