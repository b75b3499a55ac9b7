#include "app/cli/command.h"

#include "render/image/image_file.h"

namespace triptych::cli {

void check_output_name(const std::filesystem::path& file) {
    try {
        output_kind(file);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

}  // namespace triptych::cli
