#include "app/cli/command.h"
#include "render/backend/paths.h"

namespace triptych::cli {
namespace {

ExitStatus run(const Arguments& /*arguments*/) {
    for (const Path path : concrete_paths) {
        const PathStatus status = probe_path(path);
        fmt::print("{:<11}{}{}\n", named(path).name,
                   status.available ? "" : "unavailable: ", status.description);
    }
    return ExitStatus::done;
}

}  // namespace

Command devices_command() {
    return {"devices", "Says what each path would use here, or why it cannot run", {}, run};
}

}  // namespace triptych::cli
