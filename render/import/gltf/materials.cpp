#include "kernels/core/color.h"
#include "render/core/parallel.h"
#include "render/image/image_file.h"
#include "render/import/common/textures.h"
#include "render/import/gltf/sections.h"
#include "render/import/gltf/uri.h"

namespace triptych::gltf {
namespace {

/// The reflectance of the default dielectric, which `specular_color` scales.
constexpr float default_reflectance = 0.04f;

/// Collects the texture references anywhere below `object`.
void find_references(Json object, std::vector<Json>& references) {
    for (const Json member : object.members()) {
        if (!member.is_object() || member.key() == "extras" || member.key() == "thicknessTexture")
            continue;
        if (member.key().ends_with("Texture")) {
            references.push_back(member);
        } else {
            find_references(member, references);
        }
    }
}

size_t uv_set_of(Json reference) {
    return reference.extension("KHR_texture_transform")["texCoord"].size(
        reference["texCoord"].size(0));
}

/// The index of the image to show for a texture reference. One that cannot be decoded is chosen
/// last, so that the report can name it.
std::optional<uint32_t> image_of(const Document& document, Json reference) {
    const Json texture = document.at("textures", reference["index"]);
    for (const Json holder :
         {texture.extension("EXT_texture_webp"), texture, texture.extension("KHR_texture_basisu"),
          texture.extension("EXT_texture_avif"), texture.extension("MSFT_texture_dds")}) {
        if (holder["source"]) return holder["source"].index(document.list("images").size());
    }
    document.context().warn(fmt::format("texture {} has no image", reference["index"].size()));
    return std::nullopt;
}

SharedImage decode_image(const Document& document, size_t index) {
    const Json entry = document.list("images")[index];
    const std::string_view uri = entry["uri"].text();
    if (!uri.empty() && !is_data_uri(uri)) {
        AssetName name = asset_named_by(uri, document.context());
        name.search_nearby = true;
        return image_or_warning(uri, document.context(),
                                [&] { return read_texture_file(name, document.context()); });
    }
    const std::string_view stored = uri.empty() ? document.view(entry["bufferView"]).bytes : "";
    return image_or_warning(name_of(entry, "image", index), document.context(), [&] {
        return decode_texture(uri.empty() ? stored : decode_data_uri(uri).view(),
                              document.context());
    });
}

std::vector<SharedImage> decode_images(const Document& document) {
    std::set<uint32_t> wanted;
    const std::vector<Json>& materials = document.list("materials");
    for (size_t i = 0; i < materials.size(); ++i) {
        within("material", i, [&] {
            std::vector<Json> references;
            find_references(materials[i], references);
            for (const Json reference : references) {
                if (const auto image = image_of(document, reference)) wanted.insert(*image);
            }
        });
    }
    const std::vector<uint32_t> jobs(wanted.begin(), wanted.end());
    std::vector<SharedImage> images(document.list("images").size());
    Stage stage(document.context(), "Decoding textures", 0.15f, 0.95f, jobs.size());
    for_each_index(jobs.size(), [&](size_t i) {
        images[jobs[i]] = within("image", jobs[i], [&] { return decode_image(document, jobs[i]); });
        stage.advance();
    });
    return images;
}

TextureSampler sampler_of(const Document& document, Json reference) {
    constexpr size_t gl_nearest = 9728;
    constexpr size_t gl_clamp_to_edge = 33071;
    constexpr size_t gl_mirrored_repeat = 33648;
    const Json index = document.at("textures", reference["index"])["sampler"];
    const Json sampler = index ? document.at("samplers", index) : Json();
    const auto wrap = [](Json code) {
        if (code.size(0) == gl_clamp_to_edge) return Wrap::clamp;
        return code.size(0) == gl_mirrored_repeat ? Wrap::mirror : Wrap::repeat;
    };
    return {wrap(sampler["wrapS"]), wrap(sampler["wrapT"]),
            sampler["magFilter"].size(0) == gl_nearest};
}

glm::mat3x2 uv_transform_of(Json reference) {
    const Json transform = reference.extension("KHR_texture_transform");
    const Vec2 scale = transform["scale"].vector(Vec2(1.0f));
    const float angle = transform["rotation"].real(0.0f);
    return {Vec2(std::cos(angle), -std::sin(angle)) * scale.x,
            Vec2(std::sin(angle), std::cos(angle)) * scale.y,
            transform["offset"].vector(Vec2(0.0f))};
}

class MaterialReader {
public:
    MaterialReader(const Document& document, std::vector<Texture>& textures)
        : document_(document), images_(decode_images(document)), table_(textures) {}

    Material read(Json entry) {
        m_ = {};
        uv_sources_ = uv_sources_of(entry);
        const Json glossy = entry.extension("KHR_materials_pbrSpecularGlossiness");
        if (glossy) {
            read_specular_glossiness(glossy);
        } else {
            read_metal_roughness(entry);
        }
        read_surface(entry);
        read_volume(entry);
        read_layers(entry);
        const bool double_sided = entry["doubleSided"].flag();
        m_.emits_from_back = double_sided;
        m_.culls_back_faces = !double_sided && !m_.solid;
        return m_;
    }

private:
    SharedImage image(Json reference) const {
        const auto index = reference ? image_of(document_, reference) : std::nullopt;
        return index ? images_[*index] : nullptr;
    }

    void bind(TextureSlot slot, Json reference, const SharedImage& pixels) {
        if (!pixels) return;
        TextureSampler sampler = sampler_of(document_, reference);
        sampler.srgb = slot == TextureSlot::base_color || slot == TextureSlot::emission ||
                       slot == TextureSlot::specular_color || slot == TextureSlot::sheen_color;
        const size_t set = uv_set_of(reference);
        if (set != uv_sources_[0] && set != uv_sources_[1]) {
            document_.context().warn_count(
                "maps that need a third set of texture coordinates, given the first", 1);
        }
        m_.map(slot) = {table_.add(pixels, sampler), set == uv_sources_[1] ? 1u : 0u,
                        uv_transform_of(reference)};
    }

    void bind(TextureSlot slot, Json reference) { bind(slot, reference, image(reference)); }

    void read_metal_roughness(Json entry) {
        const Json pbr = entry["pbrMetallicRoughness"];
        m_.base_color = pbr["baseColorFactor"].vector(Vec4(1.0f));
        m_.metallic = pbr["metallicFactor"].real(1.0f);
        m_.roughness = pbr["roughnessFactor"].real(1.0f);
        bind(TextureSlot::base_color, pbr["baseColorTexture"]);
        bind(TextureSlot::metal_roughness, pbr["metallicRoughnessTexture"]);
        // A factor of one only lets the map speak; without it, everything would turn to metal.
        if (pbr["metallicRoughnessTexture"] && !m_.map(TextureSlot::metal_roughness).bound()) {
            m_.metallic = 0.0f;
        }

        const Json specular = entry.extension("KHR_materials_specular");
        m_.specular = specular["specularFactor"].real(1.0f);
        m_.specular_color = specular["specularColorFactor"].vector(Vec3(1.0f));
        bind(TextureSlot::specular, specular["specularTexture"]);
        bind(TextureSlot::specular_color, specular["specularColorTexture"]);

        // An index of zero is glTF's way to let the specular colour be the reflectance itself.
        const float ior = entry.extension("KHR_materials_ior")["ior"].real(m_.ior);
        if (ior == 0.0f) {
            m_.specular_color /= default_reflectance;
        } else {
            m_.ior = ior;
        }
    }

    /// Exact: that model is a dielectric whose reflectance is given directly.
    void read_specular_glossiness(Json glossy) {
        const Json map = glossy["specularGlossinessTexture"];
        const float glossiness = glossy["glossinessFactor"].real(1.0f);
        m_.base_color = glossy["diffuseFactor"].vector(Vec4(1.0f));
        m_.specular_color = glossy["specularFactor"].vector(Vec3(1.0f)) / default_reflectance;
        m_.roughness = 1.0f - glossiness;
        bind(TextureSlot::base_color, glossy["diffuseTexture"]);
        const SharedImage source = image(map);
        if (map) m_.roughness = 1.0f;
        if (map && !source) m_.specular_color = Vec3(1.0f);
        if (!source) return;
        SharedImage& roughness = roughness_maps_[{source.get(), glossiness}];
        if (!roughness) {
            auto converted = std::make_shared<ByteImage>(source->width, source->height);
            for_each_item(source->pixels.size(), [&](size_t i) {
                const float gloss = glossiness * source->pixels[i].w / 255.0f;
                converted->pixels[i] = Rgba8(255, to_unorm8(1.0f - gloss), 0, 255);
            });
            roughness = converted;
        }
        bind(TextureSlot::specular_color, map);
        bind(TextureSlot::metal_roughness, map, roughness);
    }

    void read_surface(Json entry) {
        m_.normal_scale = entry["normalTexture"]["scale"].real(1.0f);
        m_.occlusion_strength = entry["occlusionTexture"]["strength"].real(1.0f);
        m_.emission =
            entry["emissiveFactor"].vector(Vec3(0.0f)) *
            entry.extension("KHR_materials_emissive_strength")["emissiveStrength"].real(1);
        bind(TextureSlot::normal, entry["normalTexture"]);
        bind(TextureSlot::occlusion, entry["occlusionTexture"]);
        bind(TextureSlot::emission, entry["emissiveTexture"]);
        // Likewise, the whole surface would glow.
        if (entry["emissiveTexture"] && !m_.map(TextureSlot::emission).bound()) m_.emission *= 0.0f;

        const std::string_view alpha = entry["alphaMode"].text("OPAQUE");
        if (alpha == "MASK") {
            m_.alpha_mode = AlphaMode::mask;
        } else if (alpha == "BLEND") {
            m_.alpha_mode = AlphaMode::blend;
        } else if (alpha != "OPAQUE") {
            document_.context().warn(
                fmt::format("alpha mode {} is drawn opaque", in_quotes(alpha)));
        }
        m_.alpha_cutoff = entry["alphaCutoff"].real(m_.alpha_cutoff);
        m_.unlit = static_cast<bool>(entry.extension("KHR_materials_unlit"));
    }

    void read_volume(Json entry) {
        const Json transmission = entry.extension("KHR_materials_transmission");
        m_.transmission = transmission["transmissionFactor"].real(0.0f);
        bind(TextureSlot::transmission, transmission["transmissionTexture"]);

        const Json volume = entry.extension("KHR_materials_volume");
        m_.thickness = volume["thicknessFactor"].real(0.0f);
        m_.solid = m_.thickness > 0.0f && m_.transmission > 0.0f;
        if (volume["thicknessTexture"]) {
            document_.context().note(
                "thickness maps are not used: the tracer measures thickness itself");
        }
        const float distance = volume["attenuationDistance"].real(0.0f);
        if (m_.solid && distance > 0.0f) {
            const Vec3 color = volume["attenuationColor"].vector(Vec3(1.0f));
            m_.absorption = glm::abs(glm::log(glm::clamp(color, 1e-6f, 1.0f))) / distance;
        }
    }

    void read_layers(Json entry) {
        const Json coat = entry.extension("KHR_materials_clearcoat");
        m_.clearcoat = coat["clearcoatFactor"].real(0.0f);
        m_.clearcoat_roughness = coat["clearcoatRoughnessFactor"].real(0.0f);
        m_.clearcoat_normal_scale = coat["clearcoatNormalTexture"]["scale"].real(1.0f);
        bind(TextureSlot::clearcoat, coat["clearcoatTexture"]);
        bind(TextureSlot::clearcoat_roughness, coat["clearcoatRoughnessTexture"]);
        bind(TextureSlot::clearcoat_normal, coat["clearcoatNormalTexture"]);

        const Json sheen = entry.extension("KHR_materials_sheen");
        m_.sheen_color = sheen["sheenColorFactor"].vector(Vec3(0.0f));
        m_.sheen_roughness = sheen["sheenRoughnessFactor"].real(0.0f);
        bind(TextureSlot::sheen_color, sheen["sheenColorTexture"]);
        bind(TextureSlot::sheen_roughness, sheen["sheenRoughnessTexture"]);

        const Json anisotropy = entry.extension("KHR_materials_anisotropy");
        m_.anisotropy = anisotropy["anisotropyStrength"].real(0.0f);
        m_.anisotropy_rotation_radians = anisotropy["anisotropyRotation"].real(0.0f);
        bind(TextureSlot::anisotropy, anisotropy["anisotropyTexture"]);

        const Json film = entry.extension("KHR_materials_iridescence");
        m_.iridescence = film["iridescenceFactor"].real(0.0f);
        m_.iridescence_ior = film["iridescenceIor"].real(m_.iridescence_ior);
        m_.iridescence_thickness_min_nm =
            film["iridescenceThicknessMinimum"].real(m_.iridescence_thickness_min_nm);
        m_.iridescence_thickness_max_nm =
            film["iridescenceThicknessMaximum"].real(m_.iridescence_thickness_max_nm);
        bind(TextureSlot::iridescence, film["iridescenceTexture"]);
        bind(TextureSlot::iridescence_thickness, film["iridescenceThicknessTexture"]);
    }

    const Document& document_;
    std::vector<SharedImage> images_;
    std::map<std::pair<const ByteImage*, float>, SharedImage> roughness_maps_;
    TextureTable table_;
    Material m_;
    UvSources uv_sources_{};
};

}  // namespace

UvSources uv_sources_of(Json material) {
    std::vector<Json> references;
    find_references(material, references);
    std::set<size_t> used;
    for (const Json reference : references) used.insert(uv_set_of(reference));
    UvSources sources{0, 1};
    auto higher = used.lower_bound(sources.size());
    for (size_t& source : sources) {
        if (!used.contains(source) && higher != used.end()) source = *higher++;
    }
    return sources;
}

void read_materials(const Document& document, Model& model) {
    MaterialReader reader(document, model.textures);
    const std::vector<Json>& entries = document.list("materials");
    for (size_t i = 0; i < entries.size(); ++i) {
        const Material material = within("material", i, [&] { return reader.read(entries[i]); });
        add_checked_material(model, name_of(entries[i], "material", i), material,
                             document.context());
    }
    model.add_material("default", {.metallic = 1.0f});
}

}  // namespace triptych::gltf
