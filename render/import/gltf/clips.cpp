#include "render/core/parallel.h"
#include "render/import/gltf/accessor.h"
#include "render/import/gltf/sections.h"

namespace triptych::gltf {
namespace {

struct Property {
    AnimatedProperty property;
    size_t width;  ///< Zero for any.
};

std::optional<Property> property_named(std::string_view path) {
    if (path == "translation") return Property{AnimatedProperty::translation, 3};
    if (path == "rotation") return Property{AnimatedProperty::rotation, 4};
    if (path == "scale") return Property{AnimatedProperty::scale, 3};
    if (path == "weights") return Property{AnimatedProperty::weights, 0};
    return std::nullopt;
}

Interpolation interpolation_of(Json name) {
    if (name.text() == "STEP") return Interpolation::step;
    if (name.text() == "CUBICSPLINE") return Interpolation::cubic_spline;
    if (name.text("LINEAR") != "LINEAR") name.reject("unknown");
    return Interpolation::linear;
}

bool is_playable(const Channel& channel, size_t width) {
    const auto finite = [](float x) { return std::isfinite(x); };
    const size_t slots =
        channel.times.size() * (channel.interpolation == Interpolation::cubic_spline ? 3 : 1);
    return slots > 0 && channel.values.size() % slots == 0 &&
           (width == 0 || channel.values.size() == slots * width) &&
           std::ranges::all_of(channel.times, finite) && std::ranges::is_sorted(channel.times) &&
           std::ranges::all_of(channel.values, finite);
}

Clip read_clip(const Document& document, size_t index, std::span<const uint32_t> places) {
    const Json entry = document.list("animations")[index];
    const std::vector<Json> samplers = entry["samplers"].items();
    Clip clip{name_of(entry, "animation", index)};
    for (const Json source : entry["channels"].items()) {
        const Json target = source["target"];
        const std::optional<Property> property = property_named(target["path"].text());
        if (!property || !target["node"]) {
            document.context().warn_count("animation channels that move no node, ignored", 1);
            continue;
        }
        const Json sampler = samplers[source["sampler"].index(samplers.size())];
        Channel channel{places[target["node"].index(places.size())], property->property,
                        interpolation_of(sampler["interpolation"]),
                        read_accessor(document, sampler["input"]).read<float>(),
                        read_accessor(document, sampler["output"]).read_flat()};
        if (!is_playable(channel, property->width)) {
            document.context().warn_count("animation channels with invalid keys, ignored", 1);
            continue;
        }
        clip.seconds = std::max<double>(clip.seconds, channel.times.back());
        clip.channels.push_back(std::move(channel));
    }
    return clip;
}

}  // namespace

std::vector<Clip> read_clips(const Document& document, std::span<const uint32_t> node_places) {
    std::vector<Clip> clips(document.list("animations").size());
    for_each_index(clips.size(), [&](size_t i) {
        document.context().throw_if_cancelled();
        clips[i] = within("animation", i, [&] { return read_clip(document, i, node_places); });
    });
    return clips;
}

}  // namespace triptych::gltf
