#include "render/import/common/asset_finder.h"

#include <algorithm>

#include "render/import/common/context.h"
#include "render/import/common/text.h"

namespace triptych {
namespace {

namespace fs = std::filesystem;

// A model may lie in a home or download folder, which must not be walked whole.
constexpr size_t most_nearby_folders = 64;
constexpr size_t most_folder_entries = 50'000;

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

/// Leading slashes are reduced to one, so that no name leads to another host.
fs::path normalised(std::string_view written) {
    std::string name(written);
    std::ranges::replace(name, '\\', '/');
    if (name.starts_with("file://")) name.erase(0, 7);
    while (name.starts_with("//")) name.erase(0, 1);
    return fs::path(name).lexically_normal();
}

}  // namespace

std::optional<fs::path> AssetFinder::find(const AssetName& name) {
    for (const std::string& spelling : name.spellings) {
        if (is_file(name.folder / spelling)) return name.folder / spelling;
    }
    const std::scoped_lock lock(mutex_);
    std::optional<fs::path> found;
    for (const std::string& spelling : name.spellings) {
        if (!found) found = ignoring_case(name.folder, normalised(spelling));
    }
    for (const std::string& spelling : name.spellings) {
        if (!found) found = by_base_name(name, normalised(spelling));
    }
    if (found) {
        const fs::path shown = found->lexically_proximate(name.folder);
        context_.warn(fmt::format("{} was found as {}", in_quotes(name.spellings[0]),
                                  in_quotes(shown.string())));
    }
    return found;
}

std::string AssetFinder::what_was_tried(const AssetName& name) {
    const fs::path path = normalised(name.spellings[0]);
    return fmt::format("tried {} as written and in any letter case, and {} {} the model",
                       in_quotes((name.folder / path).string()),
                       in_quotes(path.filename().string()),
                       name.search_nearby ? "in the folders around" : "beside");
}

const AssetFinder::Listing& AssetFinder::listing_of(const fs::path& folder) {
    const auto [entry, is_new] = listings_.try_emplace(folder);
    Listing& listing = entry->second;
    if (!is_new) return listing;
    std::error_code failure;
    for (fs::directory_iterator item(folder.empty() ? "." : folder, failure), end;
         !failure && item != end && listing.size() < most_folder_entries; item.increment(failure)) {
        const fs::path name = item->path().filename();
        fs::path& chosen = listing[lower_case(name.string())];
        if (chosen.empty() || name < chosen.filename()) chosen = folder / name;
    }
    return listing;
}

std::optional<fs::path> AssetFinder::ignoring_case(fs::path folder, const fs::path& relative) {
    for (const fs::path& step : relative) {
        std::error_code ignored;
        if (fs::exists(folder / step, ignored)) {
            folder /= step;
            continue;
        }
        const Listing& listing = listing_of(folder);
        const auto match = listing.find(lower_case(step.string()));
        if (match == listing.end()) return std::nullopt;
        folder = match->second;
    }
    return is_file(folder) ? std::optional(folder) : std::nullopt;
}

std::optional<fs::path> AssetFinder::by_base_name(const AssetName& name, const fs::path& written) {
    // The longest tail first: "wood/color.png" and "steel/color.png" differ by folder alone.
    const std::vector<fs::path> steps(written.begin(), written.end());
    constexpr size_t longest_tail = 4;
    for (size_t length = std::min(steps.size(), longest_tail); length > 0; --length) {
        fs::path tail;
        for (size_t i = steps.size() - length; i < steps.size(); ++i) tail /= steps[i];
        if (tail.is_absolute() || *tail.begin() == "..") continue;
        if (auto found = ignoring_case(name.folder, tail)) return found;
        if (!name.search_nearby) continue;
        for (const fs::path& folder : folders_near_model()) {
            if (auto found = ignoring_case(folder, tail)) return found;
        }
    }
    return std::nullopt;
}

/// The model's folder, those for textures beside it, and two levels below it.
const std::vector<fs::path>& AssetFinder::folders_near_model() {
    if (!nearby_.empty()) return nearby_;
    const auto add_subfolders = [&](const fs::path& folder, bool for_textures) {
        for (const auto& [name, path] : listing_of(folder)) {
            const bool suggests_textures = name.find("tex") != std::string::npos ||
                                           name.starts_with("map") || name.starts_with("image");
            if (nearby_.size() == most_nearby_folders) return;
            if (suggests_textures == for_textures && is_folder(path)) nearby_.push_back(path);
        }
    };
    const fs::path home = context_.file().parent_path();
    nearby_.push_back(home);
    add_subfolders(home, true);
    add_subfolders(home / "..", true);
    add_subfolders(home, false);
    for (size_t i = 1, first_level_end = nearby_.size(); i < first_level_end; ++i) {
        const fs::path folder = nearby_[i];
        add_subfolders(folder, true);
        add_subfolders(folder, false);
    }
    return nearby_;
}

}  // namespace triptych
