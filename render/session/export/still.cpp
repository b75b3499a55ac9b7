#include "render/session/export/still.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <algorithm>

#include "render/backend/host_film.h"
#include "render/backend/paths.h"
#include "render/core/files.h"
#include "render/raster/rasteriser.h"
#include "render/session/export/saved_view.h"
#include "render/session/gpu_turn.h"
#include "render/session/settings/names.h"

namespace triptych {
namespace {

namespace fs = std::filesystem;

constexpr Seconds slice{0.03};  ///< Short enough to share the GPU with a live picture.

struct LayerKind {
    Aov aov;
    const char* channels;
};

constexpr std::array<LayerKind, 6> layer_kinds{{{Aov::depth, "Z"},
                                                {Aov::normal, "XYZ"},
                                                {Aov::albedo, "RGB"},
                                                {Aov::uv, "UV"},
                                                {Aov::roughness, "Y"},
                                                {Aov::metalness, "Y"}}};

Statistics accumulate(Backend& backend, const Settings& settings, std::optional<Seconds> limit,
                      const char* stage, Progress& progress) {
    backend.restart(settings);
    const Stopwatch clock;
    Statistics statistics = backend.statistics();
    for (bool out_of_time = false; !statistics.finished && !out_of_time;) {
        const double time_used = limit ? clock.elapsed() / *limit : 0.0;
        progress.report(stage, std::max(statistics.samples / final_samples(settings), time_used));
        const GpuTurn turn(settings.path);
        // Passes grow long as a picture converges, so the deadline is approached sample by sample.
        constexpr double final_stretch = 0.75;
        if (time_used < final_stretch) {
            backend.advance(limit ? std::min(slice, *limit / 16.0) : slice);
        } else {
            out_of_time = backend.advance_to_whole_sample(slice) && clock.elapsed() >= *limit;
        }
        statistics = backend.statistics();
    }
    return statistics;
}

WordImage develop_to_words(Backend& backend, const Settings& settings, Progress& progress) {
    FloatImage film = backend.read_film();
    if (settings.display.auto_exposure && !film_layout(settings).has_alpha()) {
        // The meter leaves out the background, which an opaque film no longer marks.
        Settings outline = settings;
        outline.aov = Aov::depth;
        accumulate(backend, outline, std::nullopt, "metering", progress);
        const FloatImage depth = backend.read_film();
        for (size_t i = 0; i < film.pixels.size(); ++i) film.pixels[i].w = depth.pixels[i].w;
    }
    FilmView view = film_layout(settings);
    view.pixels = film.pixels.data();
    const Developer developer = developer_for(view, settings.display);
    WordImage picture(film.width, film.height);
    tbb::parallel_for(size_t{0}, film.pixels.size(), [&](size_t i) {
        const Vec4 encoded = glm::clamp(developer.encoded(film.pixels[i]), 0.0f, 1.0f);
        picture.pixels[i] = Rgba16(encoded * 65535.0f + 0.5f);
    });
    return picture;
}

void write_linear(Backend& backend, const Still& still, ImageExtras extras, Progress& progress) {
    const FloatImage film = backend.read_film();
    std::array<FloatImage, layer_kinds.size()> films;
    for (size_t i = 0; still.layers && i < layer_kinds.size(); ++i) {
        Settings settings = still.settings;
        settings.aov = layer_kinds[i].aov;
        accumulate(backend, settings, std::nullopt, "rendering layers", progress);
        films[i] = backend.read_film();
        extras.layers.push_back({named(settings.aov).name, layer_kinds[i].channels, &films[i]});
    }
    progress.report("writing", 1.0f);
    write_image(still.file, film, extras);
}

}  // namespace

uint32_t final_samples(const Settings& settings) {
    const uint32_t wanted = target_samples(settings);
    return settings.mode == Mode::raster ? std::min(wanted, max_raster_frames) : wanted;
}

void check_destination(const fs::path& file) {
    const fs::path folder = fs::absolute(file).parent_path();
    naming_file(file, [&] {
        if (fs::is_directory(file)) throw Error("this is a folder");
        if (!fs::is_directory(folder)) throw Error("its folder does not exist");
        if (access(folder.c_str(), W_OK) != 0) throw Error("its folder is not writable");
    });
}

Statistics render_still(const Still& still, Progress& progress) {
    const ImageKind kind = output_kind(still.file);
    check_destination(still.file);
    progress.report("preparing", 0.0f);
    const auto backend = make_backend(still.settings.path, still.settings.mode);
    backend->set_scene(still.scene);
    Statistics statistics =
        accumulate(*backend, still.settings, still.time_limit, "rendering", progress);

    Settings rendered = still.settings;
    if (!statistics.finished) {
        rendered.samples = static_cast<uint32_t>(statistics.samples);
        while (backend->stop_sampling() && !backend->statistics().finished) {
            progress.report("denoising", 1.0f);
            backend->advance(slice);
        }
    }
    const ImageExtras extras{view_metadata({still.scene_source, describe(rendered)}, still.file)};
    progress.report("writing", 1.0f);
    if (kind == ImageKind::linear) {
        write_linear(*backend, still, extras, progress);
    } else if (still.sixteen_bit) {
        write_image(still.file, develop_to_words(*backend, rendered, progress), extras);
    } else {
        write_image(still.file, displayed_picture(*backend, rendered), extras);
    }
    return statistics;
}

ByteImage displayed_picture(Backend& backend, const Settings& settings) {
    ByteImage picture(settings.width, settings.height);
    backend.resolve(settings.display, {picture.pixels});
    return picture;
}

fs::path unused_file(const std::string& stem, const std::string& extension,
                     const std::set<fs::path>& reserved) {
    std::error_code unreadable;  // Writing will say so.
    for (uint32_t number = 1;; ++number) {
        fs::path file = fmt::format("{}-{:04}{}", stem, number, extension);
        if (!reserved.contains(file) && !fs::exists(fs::symlink_status(file, unreadable)))
            return file;
    }
}

}  // namespace triptych
