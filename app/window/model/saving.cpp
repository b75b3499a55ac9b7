#include "app/window/model/saving.h"

#include <algorithm>
#include <set>

#include "render/bench/path_report.h"
#include "render/core/files.h"
#include "render/session/export/still.h"

namespace triptych::window {
namespace {

namespace fs = std::filesystem;

std::string file_stem(const Viewer& viewer) {
    std::string stem = viewer.document->source().stem().string();
    std::ranges::replace(stem, ':', '-');
    return stem;
}

/// Files that are still being made do not exist yet, but their names are taken all the same.
fs::path claim_file(const std::string& stem, const std::string& extension) {
    static std::set<fs::path> claimed;
    return *claimed.insert(unused_file(stem, extension, claimed)).first;
}

void save_in_background(Viewer& viewer, const fs::path& file,
                        std::function<void(Progress&)> write) {
    const std::string name = printable(file.string());
    viewer.tasks.start(TaskKind::save, "Saving " + name,
                       [&viewer, name, job = std::move(write)](Progress& progress) {
                           job(progress);
                           return [&viewer, name] {
                               viewer.notices.tell("Saved " + name);
                               find_saved_views(viewer);
                           };
                       });
}

}  // namespace

void save_screenshot(Viewer& viewer) {
    if (!viewer.document) return;
    viewer.update();  // The camera may have moved since the last request.
    const fs::path file = claim_file(file_stem(viewer), ".png");
    const auto write = [file, source = viewer.document->source(),
                        pending = viewer.pane.session().capture().share()](Progress&) {
        const Capture& capture = pending.get();
        write_image(file, capture.picture,
                    {view_metadata({source, describe(capture.settings)}, file)});
    };
    save_in_background(viewer, file, write);
}

void save_window_shot(Viewer& viewer, ByteImage pixels) {
    if (!viewer.document) return;
    const fs::path file = claim_file(file_stem(viewer) + "-window", ".png");
    const SavedView view{viewer.document->source(), describe(viewer.settings)};
    save_in_background(viewer, file, [file, view, picture = std::move(pixels)](Progress&) {
        write_image(file, picture, {view_metadata(view, file)});
    });
}

void export_picture(Viewer& viewer) {
    if (!viewer.document) return;
    const auto [format, size] = viewer.export_options;
    const char* extension = format == FileFormat::exr    ? ".exr"
                            : format == FileFormat::jpeg ? ".jpg"
                                                         : ".png";
    Still still{.scene = viewer.document->scene(),
                .scene_source = viewer.document->source(),
                .settings = viewer.request().settings,
                .file = claim_file(file_stem(viewer), extension),
                .sixteen_bit = format == FileFormat::png16,
                .layers = format == FileFormat::exr};
    still.settings.path = viewer.pane.status().settings.path;
    if (size.x > 0) {
        still.settings.width = size.x;
        still.settings.height = size.y;
    }
    save_in_background(viewer, still.file,
                       [still](Progress& progress) { render_still(still, progress); });
}

void save_view(Viewer& viewer) {
    if (!viewer.document) return;
    const fs::path file = claim_file(file_stem(viewer) + "-view", ".json");
    const SavedView view{viewer.document->source(), describe(viewer.settings)};
    save_in_background(viewer, file, [file, view](Progress&) { write_view(view, file); });
}

void find_saved_views(Viewer& viewer) {
    const std::string prefix = file_stem(viewer) + "-view-";
    viewer.saved_views.clear();
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(".", unreadable)) {
        const fs::path name = entry.path().filename();
        if (name.string().starts_with(prefix) && name.extension() == ".json")
            viewer.saved_views.push_back(name);
    }
    std::ranges::sort(viewer.saved_views);
}

void save_report(Viewer& viewer) {
    const auto save = [&](const char* extension, const std::string& text) {
        const fs::path file = claim_file(file_stem(viewer) + "-bench", extension);
        save_in_background(viewer, file, [file, text](Progress&) { write_file(file, text); });
    };
    save(".json", report_json(*viewer.report));
    save(".csv", report_csv(*viewer.report));
}

}  // namespace triptych::window
