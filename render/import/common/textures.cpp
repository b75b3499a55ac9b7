#include "render/import/common/textures.h"

#include <algorithm>

#include "render/image/image_file.h"

namespace triptych {
namespace {

/// Says whether anything was out of range.
bool clamp_to_valid(Material& m) {
    constexpr float huge = 1e18f;
    bool changed = false;
    const auto clamp = [&](float low, float high, auto&... values) {
        const auto one = [&](float& x) {
            // Exporters overshoot by a rounding error, which is not worth a word.
            changed |= !(x >= low - 1e-3f && x <= high + 1e-3f);
            x = std::isnan(x) ? std::clamp(0.0f, low, high) : std::clamp(x, low, high);
        };
        (one(values), ...);
    };
    for (int c = 0; c < 3; ++c) {
        clamp(0.0f, 1.0f, m.base_color[c], m.sheen_color[c]);
        clamp(0.0f, huge, m.emission[c], m.specular_color[c], m.absorption[c]);
    }
    clamp(0.0f, 1.0f, m.base_color.w, m.metallic, m.roughness, m.occlusion_strength, m.specular,
          m.transmission, m.clearcoat, m.clearcoat_roughness, m.sheen_roughness, m.anisotropy,
          m.iridescence);
    clamp(0.0f, huge, m.alpha_cutoff, m.thickness, m.iridescence_thickness_min_nm,
          m.iridescence_thickness_max_nm);
    clamp(1.0f, 1000.0f, m.ior, m.iridescence_ior);
    clamp(-1e6f, 1e6f, m.normal_scale, m.clearcoat_normal_scale, m.anisotropy_rotation_radians);
    for (TextureBinding& binding : m.maps) {
        for (int column = 0; column < 3; ++column) {
            clamp(-huge, huge, binding.uv_transform[column].x, binding.uv_transform[column].y);
        }
    }
    return changed;
}

}  // namespace

SharedImage image_or_warning(std::string_view label, ImportContext& context,
                             const std::function<ByteImage()>& decode) {
    context.throw_if_cancelled();
    try {
        return std::make_shared<ByteImage>(decode());
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        context.warn(fmt::format("texture {} is left out: {}", in_quotes(label), error.what()));
        return nullptr;
    }
}

ByteImage decode_texture(std::string_view bytes, ImportContext& context) {
    uint64_t not_finite = 0;
    ByteImage image = decode_byte_image(bytes, &not_finite);
    context.warn_count("texels made black for being NaN or infinite", not_finite);
    return image;
}

ByteImage read_texture_file(const AssetName& name, ImportContext& context) {
    const std::optional<std::filesystem::path> file = context.assets().find(name);
    if (!file) throw Error("not found; " + AssetFinder::what_was_tried(name));
    return decode_texture(context.read(*file).view(), context);
}

int32_t TextureTable::add(const SharedImage& image, const TextureSampler& sampler) {
    if (!image) return -1;
    for (auto [entry, end] = indices_.equal_range(image.get()); entry != end; ++entry) {
        if (textures_[entry->second].sampler == sampler) return entry->second;
    }
    textures_.push_back({image, sampler});
    return indices_.emplace(image.get(), textures_.size() - 1)->second;
}

void add_checked_material(Model& model, std::string_view name, Material material,
                          ImportContext& context) {
    if (clamp_to_valid(material)) {
        context.warn(fmt::format("material {} has values out of range, clamped", in_quotes(name)));
    }
    model.add_material(printable(name), material);
}

}  // namespace triptych
