#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace triptych {

class ImportContext;

/// A file that a scene refers to.
struct AssetName {
    std::vector<std::string> spellings;  ///< The likeliest first.
    std::filesystem::path folder;        ///< That of the file which names it.
    /// Also look in the folders around. Right for textures; but another folder's file of the same
    /// name is no substitute for a buffer or a material library.
    bool search_nearby = false;
};

/// Finds files whose names were written on another machine: as written, then with forward slashes,
/// then ignoring case, then by base name near the model. Only regular files are ever returned.
/// Any thread may call it.
class AssetFinder {
public:
    explicit AssetFinder(ImportContext& context) : context_(context) {}

    /// A file found under another name than the one written is reported.
    std::optional<std::filesystem::path> find(const AssetName& name);

    /// For the message about a file that was not found.
    static std::string what_was_tried(const AssetName& name);

private:
    using Listing = std::map<std::string, std::filesystem::path>;  ///< By name in lower case.

    const Listing& listing_of(const std::filesystem::path& folder);
    std::optional<std::filesystem::path> ignoring_case(std::filesystem::path folder,
                                                       const std::filesystem::path& relative);
    std::optional<std::filesystem::path> by_base_name(const AssetName& name,
                                                      const std::filesystem::path& written);
    const std::vector<std::filesystem::path>& folders_near_model();

    ImportContext& context_;
    std::mutex mutex_;
    std::map<std::filesystem::path, Listing> listings_;
    std::vector<std::filesystem::path> nearby_;
};

}  // namespace triptych
