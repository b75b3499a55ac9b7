#include "render/import/common/classic_material.h"

#include "render/core/parallel.h"
#include "render/import/common/derived_maps.h"

namespace triptych {
namespace {

constexpr float neutral_albedo = 0.6f;
constexpr float neutral_roughness = 0.5f;

using Images = std::map<std::string, SharedImage>;

Images decode_maps(std::span<const ClassicMaterial> materials, ImportContext& context) {
    Images images;
    std::vector<std::pair<const MapSource*, SharedImage*>> jobs;
    for (const ClassicMaterial& material : materials) {
        for (const auto& [kind, source] : material.maps) {
            const auto [entry, is_new] = images.try_emplace(source.label);
            if (is_new) jobs.emplace_back(&source, &entry->second);
        }
    }
    Stage stage(context, "Decoding textures", 0.6f, 0.95f, jobs.size());
    for_each_index(jobs.size(), [&](size_t i) {
        *jobs[i].second = image_or_warning(jobs[i].first->label, context, jobs[i].first->decode);
        stage.advance();
    });
    return images;
}

class Converter {
public:
    Converter(Images images, std::vector<Texture>& textures, ImportContext& context)
        : images_(std::move(images)), table_(textures), context_(context) {}

    Material convert(const ClassicMaterial& source) {
        source_ = &source;
        m_ = source.rest;
        convert_color();
        convert_reflection();
        convert_bump();
        // A factor that is missing or black would silence the map.
        m_.emission = source.emission.value_or(Vec3(0.0f));
        if (bind(TextureSlot::emission, ClassicMap::emission, true) && m_.emission == Vec3(0.0f)) {
            m_.emission = Vec3(1.0f);
        }
        if (bind(TextureSlot::sheen_color, ClassicMap::sheen, true) &&
            m_.sheen_color == Vec3(0.0f)) {
            m_.sheen_color = Vec3(1.0f);
        }
        bind(TextureSlot::occlusion, ClassicMap::occlusion, false);
        return m_;
    }

private:
    enum class Recipe { opacity, metal_roughness, normals };

    SharedImage image(ClassicMap kind) const {
        const auto found = source_->maps.find(kind);
        return found == source_->maps.end() ? nullptr : images_.at(found->second.label);
    }

    /// Materials often share maps, so each result is kept.
    SharedImage derived(Recipe recipe, const SharedImage& a, const SharedImage& b) {
        SharedImage& result = derived_[{recipe, a.get(), b.get()}];
        if (result) return result;
        context_.throw_if_cancelled();
        if (recipe == Recipe::opacity) return result = with_opacity(a.get(), *b);
        if (recipe == Recipe::metal_roughness)
            return result = packed_metal_roughness(a.get(), b.get());
        return result = is_grey(*a) ? normals_from_heights(*a) : a;
    }

    bool bind(TextureSlot slot, ClassicMap kind, bool srgb, SharedImage pixels = nullptr) {
        if (!pixels) pixels = image(kind);
        if (!pixels) return false;
        const MapSource& map = source_->maps.at(kind);
        TextureSampler sampler = map.sampler;
        sampler.srgb = srgb;
        m_.map(slot) = {table_.add(pixels, sampler), map.uv_set, map.uv_transform};
        return true;
    }

    void convert_color() {
        const SharedImage color = image(ClassicMap::diffuse);
        const SharedImage opacity = image(ClassicMap::opacity);
        Vec3 factor = source_->diffuse.value_or(Vec3(color ? 1.0f : neutral_albedo));
        if (color && factor == Vec3(0.0f)) factor = Vec3(1.0f);
        m_.base_color = Vec4(factor, source_->opacity);

        const SharedImage map =
            opacity && opacity != color ? derived(Recipe::opacity, color, opacity) : color;
        if (map) {
            bind(TextureSlot::base_color, color ? ClassicMap::diffuse : ClassicMap::opacity, true,
                 map);
            const auto [entry, is_new] = alpha_modes_.try_emplace(map.get());
            if (is_new) entry->second = alpha_mode_of(*map);
            m_.alpha_mode = entry->second;
        }
        if (source_->opacity < 1.0f) m_.alpha_mode = AlphaMode::blend;
    }

    void convert_reflection() {
        const SharedImage roughness = image(ClassicMap::roughness);
        const SharedImage metallic = image(ClassicMap::metallic);
        // The exponent's lobe is as wide as GGX's at alpha = sqrt(2 / (n + 2)) (Walter 2007).
        const float from_exponent =
            source_->shininess
                ? std::pow(2.0f / (std::max(*source_->shininess, 0.0f) + 2.0f), 0.25f)
                : neutral_roughness;
        m_.roughness = roughness ? 1.0f : source_->roughness.value_or(from_exponent);
        m_.metallic = metallic ? 1.0f : source_->metallic.value_or(0.0f);
        if (roughness || metallic) {
            bind(TextureSlot::metal_roughness,
                 roughness ? ClassicMap::roughness : ClassicMap::metallic, false,
                 derived(Recipe::metal_roughness, roughness, metallic));
        }

        const bool physical = roughness || metallic || source_->roughness || source_->metallic;
        const bool textured = m_.map(TextureSlot::base_color).bound();
        Vec3 highlight = source_->specular;
        const bool mapped = bind(TextureSlot::specular_color, ClassicMap::specular, true);
        if (mapped && highlight == Vec3(0.0f)) highlight = Vec3(1.0f);
        const float strength = max_component(highlight);
        if (m_.transmission > 0.0f || (physical && strength <= 0.0f)) return;

        if (!physical && !textured && strength > 0.25f &&
            max_component(Vec3(m_.base_color)) <= 0.05f) {
            // A bright highlight with nothing under it is a metal.
            m_.base_color = Vec4(highlight, m_.base_color.w);
            m_.metallic = 1.0f;
            return;
        }
        // By the convention of modelling programs, a half is an ordinary dielectric.
        m_.specular = saturate(2.0f * strength);
        if (strength > 0.0f) m_.specular_color = 2.0f * highlight / m_.specular;
    }

    void convert_bump() {
        const SharedImage bump = image(ClassicMap::bump);
        if (!bump) return;
        const SharedImage normals = derived(Recipe::normals, bump, nullptr);
        const MapSource& map = source_->maps.at(ClassicMap::bump);
        context_.note(fmt::format(
            "bump map {} is {}", in_quotes(map.label),
            normals == bump ? "coloured, and read as normals" : "grey, and read as heights"));
        bind(TextureSlot::normal, ClassicMap::bump, false, normals);
        m_.normal_scale = map.strength;
    }

    Images images_;
    std::map<std::tuple<Recipe, const ByteImage*, const ByteImage*>, SharedImage> derived_;
    std::map<const ByteImage*, AlphaMode> alpha_modes_;
    TextureTable table_;
    ImportContext& context_;
    const ClassicMaterial* source_ = nullptr;
    Material m_;
};

}  // namespace

Material neutral_material(bool vertex_colors) {
    return {.base_color = Vec4(Vec3(vertex_colors ? 1.0f : neutral_albedo), 1.0f),
            .roughness = neutral_roughness,
            .specular = vertex_colors ? 0.0f : 1.0f};
}

MapSource map_from_file(std::vector<std::string> spellings, const std::filesystem::path& folder,
                        ImportContext& context) {
    const AssetName name{std::move(spellings), folder, true};
    const bool beside_model = folder == context.file().parent_path();
    return {beside_model ? name.spellings[0] : (folder / name.spellings[0]).string(),
            [name, &context] { return read_texture_file(name, context); }};
}

void add_classic_materials(Model& model, std::span<const ClassicMaterial> materials,
                           ImportContext& context) {
    Converter converter(decode_maps(materials, context), model.textures, context);
    for (const ClassicMaterial& source : materials) {
        add_checked_material(model, source.name, converter.convert(source), context);
    }
}

}  // namespace triptych
