#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace triptych::test {

/// A file from the optional third-party data set, which is looked for in $TRIPTYCH_DATA and then
/// in ../shared/data beside the checkout. A test that gets nothing must skip.
std::optional<std::filesystem::path> outside_data(const std::filesystem::path& relative);

/// A new, empty folder that is deleted with this object.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

    /// Writes `bytes` to `name` inside the folder, creating subfolders, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

}  // namespace triptych::test
