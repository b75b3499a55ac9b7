#include "render/import/obj/mtl.h"

#include "render/import/common/text.h"
#include "render/import/common/text_cursor.h"

namespace triptych::obj {
namespace {

namespace fs = std::filesystem;

using Library = std::map<std::string, ClassicMaterial>;

std::string unquoted(std::string_view name) {
    const bool quoted = name.size() >= 2 && name.starts_with('"') && name.ends_with('"');
    return std::string(quoted ? name.substr(1, name.size() - 2) : name);
}

/// A material as it is being read; some keys mean something only together.
struct Draft {
    ClassicMaterial material;
    std::optional<float> dissolve;
    std::optional<float> transparency;
    std::optional<Vec3> filter;
    Vec3 ambient{0.0f};
    float ior = 1.0f;
    float illumination = 2.0f;
};

class MtlReader {
public:
    MtlReader(std::string_view text, fs::path file, ImportContext& context)
        : cursor_(text, context), file_(std::move(file)), context_(context) {
        const std::string start = lower_case(text.substr(0, 200));
        from_blender_ = start.find("# blender") != std::string::npos;
        from_meshlab_ = start.find("meshlab") != std::string::npos;
    }

    void read(Library& library) {
        constexpr int most_faults = 50;
        for (int faults = 0; faults < most_faults && cursor_.find_word(); cursor_.next_line()) {
            const std::string key = lower_case(cursor_.word());
            if (key == "newmtl") {
                finish(library);
                draft_ = Draft{{.name = std::string(cursor_.rest_of_line())}};
                continue;
            }
            try {
                if (draft_ && !read_value(key) && !read_map(key)) {
                    context_.warn(fmt::format("the MTL key {} is ignored", in_quotes(key)));
                }
            } catch (const Error& error) {
                context_.warn(fmt::format("{}: {}", file_.filename().string(), error.what()));
                ++faults;
            }
        }
        finish(library);
    }

private:
    float number() { return static_cast<float>(cursor_.number()); }

    Vec3 color() {
        Vec3 rgb(number());
        if (cursor_.line_is_over()) return rgb;
        rgb.y = number();
        rgb.z = number();
        return rgb;
    }

    bool read_value(const std::string& key) {
        ClassicMaterial& m = draft_->material;
        if (key == "kd") {
            m.diffuse = color();
        } else if (key == "ks") {
            m.specular = color();
        } else if (key == "ke") {
            m.emission = color();
        } else if (key == "ka") {
            draft_->ambient = color();
        } else if (key == "tf" || key == "kt") {
            draft_->filter = color();
        } else if (key == "ns") {
            m.shininess = number();
        } else if (key == "ni") {
            draft_->ior = number();
        } else if (key == "d") {
            if (!cursor_.at_number()) cursor_.word();  // -halo
            draft_->dissolve = number();
        } else if (key == "tr") {
            draft_->transparency = number();
        } else if (key == "illum") {
            draft_->illumination = number();
        } else if (key == "pr") {
            m.roughness = number();
        } else if (key == "pm") {
            m.metallic = number();
        } else if (key == "ps") {
            m.rest.sheen_color = color();
            m.rest.sheen_roughness = 0.5f;
        } else if (key == "pc") {
            m.rest.clearcoat = number();
        } else if (key == "pcr") {
            m.rest.clearcoat_roughness = number();
        } else if (key == "aniso") {
            m.rest.anisotropy = number();
        } else if (key == "anisor") {
            m.rest.anisotropy_rotation_radians = 2.0f * pi * number();
        } else {
            // Ambient maps and reflection sharpness stand in for light that is traced here.
            return key == "map_ka" || key == "sharpness";
        }
        return true;
    }

    std::optional<ClassicMap> map_kind(const std::string& key) const {
        using enum ClassicMap;
        static const std::map<std::string_view, ClassicMap> kinds{
            {"map_kd", diffuse},  {"map_ks", specular}, {"map_ke", emission},
            {"map_d", opacity},   {"map_bump", bump},   {"bump", bump},
            {"norm", bump},       {"map_kn", bump},     {"map_pr", roughness},
            {"map_pm", metallic}, {"map_ps", sheen},    {"map_ao", occlusion}};
        if (from_blender_ && key == "map_ns") return roughness;
        if (from_blender_ && (key == "map_refl" || key == "refl")) return metallic;
        const auto found = kinds.find(key);
        return found == kinds.end() ? std::nullopt : std::optional(found->second);
    }

    /// Up to three numbers follow; a file's name may itself start with one.
    Vec2 option_vector(Vec2 value) {
        for (int i = 0; i < 3 && cursor_.at_number(); ++i) {
            const float part = number();
            if (i < 2) value[i] = part;
        }
        return value;
    }

    bool read_map(const std::string& key) {
        const std::optional<ClassicMap> kind = map_kind(key);
        if (!kind) return false;
        Vec2 scale(1.0f);
        Vec2 offset(0.0f);
        float strength = 1.0f;
        Wrap wrap = Wrap::repeat;
        for (;;) {
            const TextCursor before = cursor_;
            const std::string option = lower_case(cursor_.word());
            if (option == "-s") {
                scale = option_vector(scale);
            } else if (option == "-o") {
                offset = option_vector(offset);
            } else if (option == "-t" || option == "-mm") {
                option_vector(Vec2(0.0f));
            } else if (option == "-bm") {
                strength = number();
            } else if (option == "-clamp") {
                wrap = is_keyword(cursor_.word(), "on") ? Wrap::clamp : Wrap::repeat;
            } else if (std::set<std::string>{"-blendu", "-blendv", "-boost", "-cc", "-colorspace",
                                             "-imfchan", "-texres", "-type"}
                           .contains(option)) {
                cursor_.word();
            } else {
                cursor_ = before;
                break;
            }
        }
        TextCursor after_name = cursor_;
        std::string_view name = cursor_.rest_of_line();
        if (name.empty()) return true;
        if (const size_t late = name.find(" -bm "); late != std::string_view::npos) {
            // Some exporters put this option last.
            while (!after_name.line_is_over() && after_name.word() != "-bm") {
            }
            strength = static_cast<float>(after_name.number());
            name = trimmed(name.substr(0, late));
        }

        MapSource map = map_from_file({unquoted(name)}, file_.parent_path(), context_);
        map.sampler = {wrap, wrap};
        map.strength = strength;
        // The options act on coordinates that start at the bottom.
        map.uv_transform = {
            {scale.x, 0.0f}, {0.0f, scale.y}, {offset.x, 1.0f - scale.y - offset.y}};
        std::map<ClassicMap, MapSource>& maps = draft_->material.maps;
        if (key == "norm" || key == "map_kn") maps.erase(*kind);
        maps.emplace(*kind, std::move(map));
        return true;
    }

    float opacity_of(const Draft& draft) const {
        if (draft.dissolve || !draft.transparency) return draft.dissolve.value_or(1.0f);
        // MeshLab and the scanning tools that copy it write "Tr 1" for an opaque surface.
        const bool scanned = from_meshlab_ || draft.material.maps.contains(ClassicMap::diffuse);
        if (*draft.transparency != 1.0f || !scanned) return 1.0f - *draft.transparency;
        context_.warn("'Tr 1' would hide a scanned or textured surface, and was read as opaque");
        return 1.0f;
    }

    void finish(Library& library) {
        if (!draft_) return;
        const Draft& draft = *draft_;
        ClassicMaterial m = draft.material;
        m.opacity = opacity_of(draft);
        if (draft.ior > 1.0f) m.rest.ior = draft.ior;
        const float model = draft.illumination;
        const Vec3 filter = draft.filter.value_or(Vec3(0.0f));
        if (from_blender_) {
            // Its exporter packs a physically based material into the old keys.
            if (!m.roughness && m.shininess) m.roughness = 1.0f - safe_sqrt(*m.shininess / 1000.0f);
            if (!m.metallic && (model == 3.0f || model == 6.0f)) m.metallic = draft.ambient.x;
            m.rest.transmission = average(filter);
            if (m.specular == Vec3(0.0f)) m.rest.specular = 0.0f;
        } else if ((model == 6.0f || model == 7.0f) && draft.ior > 1.0f) {
            // The two models that refract. Exporters disagree on the filter's sense but not its
            // hue.
            m.diffuse = max_component(filter) > 0.0f ? filter / max_component(filter) : Vec3(1.0f);
            m.roughness = m.roughness.value_or(0.0f);
            m.opacity = 1.0f;
            m.rest.transmission = 1.0f;
        }
        m.rest.solid = m.rest.transmission > 0.0f;
        library.insert_or_assign(draft.material.name, std::move(m));
    }

    TextCursor cursor_;
    fs::path file_;
    ImportContext& context_;
    bool from_blender_;
    bool from_meshlab_;
    std::optional<Draft> draft_;
};

/// The whole line as one name first, then each of its words.
std::vector<fs::path> find_libraries(std::string_view line, ImportContext& context) {
    const fs::path folder = context.file().parent_path();
    const AssetName whole{{unquoted(line)}, folder};
    std::vector<std::string> words;
    for (TextCursor cursor(line, context); !cursor.line_is_over();) {
        words.push_back(unquoted(cursor.word()));
    }
    const auto is_library = [](const std::string& word) { return extension_of(word) == ".mtl"; };
    if (std::ranges::count_if(words, is_library) < 2) {
        if (const auto file = context.assets().find(whole)) return {*file};
    }
    std::vector<fs::path> files;
    std::vector<AssetName> missing;
    for (const std::string& word : words) {
        const AssetName name{{word}, folder};
        const auto file = context.assets().find(name);
        if (file) files.push_back(*file);
        if (!file) missing.push_back(name);
    }
    if (files.empty()) {
        // A pair of files is often renamed together.
        const std::string sibling = context.file().stem().string() + ".mtl";
        if (const auto file = context.assets().find({{unquoted(line), sibling}, folder})) {
            context.warn(fmt::format("{} was found as {}", in_quotes(whole.spellings[0]),
                                     in_quotes(file->filename().string())));
            return {*file};
        }
        missing = {whole};
    }
    for (const AssetName& name : missing) {
        context.warn(fmt::format("material library {} not found; {}", in_quotes(name.spellings[0]),
                                 AssetFinder::what_was_tried(name)));
    }
    return files;
}

}  // namespace

Library read_libraries(std::span<const std::string_view> lines, ImportContext& context) {
    Library library;
    std::set<std::string_view> seen;
    for (const std::string_view line : lines) {
        if (line.empty() || !seen.insert(line).second) continue;
        for (const fs::path& file : find_libraries(line, context)) {
            try {
                MtlReader(utf8_text(context.read(file).view()), file, context).read(library);
            } catch (const Error& error) {
                context.warn(fmt::format("material library {} is left out: {}",
                                         in_quotes(file.filename().string()), error.what()));
            }
        }
    }
    return library;
}

}  // namespace triptych::obj
