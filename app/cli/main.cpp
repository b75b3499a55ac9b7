#include <cstdio>
#include <new>

#include "app/cli/command.h"
#include "app/cli/terminal.h"

namespace triptych::cli {
namespace {

ExitStatus run(int count, char** words) {
    try {
        const ExitStatus status = dispatch({view_command(), render_command(), bench_command(),
                                            info_command(), diff_command(), devices_command()},
                                           {words + 1, words + count});
        if (std::fflush(stdout) != 0) throw Error("the results could not be written");
        return status;
    } catch (const Cancelled&) {
        say("interrupted; nothing was written");
        return ExitStatus::interrupted;
    } catch (const UsageError& error) {
        say(error.what());
        return ExitStatus::wrong_usage;
    } catch (const std::bad_alloc&) {
        say("out of memory");
    } catch (const std::exception& error) {
        say(error.what());
    }
    return ExitStatus::failed;
}

}  // namespace
}  // namespace triptych::cli

int main(int argc, char** argv) {
    return static_cast<int>(triptych::cli::run(argc, argv));
}
