#include "tests/support/test_files.h"

#include <cstdlib>
#include <fstream>
#include <random>
#include <string>

namespace triptych::test {

namespace fs = std::filesystem;

std::optional<fs::path> outside_data(const fs::path& relative) {
    const char* chosen = std::getenv("TRIPTYCH_DATA");
    const fs::path root =
        chosen ? fs::path(chosen) : fs::path(TRIPTYCH_SOURCE_DIR) / "../shared/data";
    if (!fs::exists(root / relative)) return std::nullopt;
    return root / relative;
}

TemporaryFolder::TemporaryFolder() {
    std::random_device entropy;
    do {
        path_ = fs::temp_directory_path() / ("triptych-test-" + std::to_string(entropy()));
    } while (!fs::create_directory(path_));
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(const fs::path& name, std::string_view bytes) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    fs::remove(file);  // Rewriting a file in place makes ext4 wait for the disk.
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

}  // namespace triptych::test
