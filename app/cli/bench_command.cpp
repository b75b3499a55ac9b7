#include "app/cli/benchmarks.h"

namespace triptych::cli {
namespace {

/// A switch that runs another benchmark in place of the comparison of paths.
struct Alternative {
    Option option;
    ExitStatus (*run)(const Arguments&);
};

std::vector<Alternative> alternatives() {
    return {
        {{"rays", "", "Time ray queries alone, at 3840x2160 unless --size is given"}, bench_rays},
        {{"visibility", "",
          "Time the rasteriser without shading, at 1920x1080 unless --size is given"},
         bench_visibility}};
}

ExitStatus run(const Arguments& arguments) {
    for (const Alternative& alternative : alternatives())
        if (arguments.contains(alternative.option.name)) return alternative.run(arguments);
    return bench_paths(arguments);
}

}  // namespace

Command bench_command() {
    std::vector<Option> options{
        {"json", "", "Print the results as JSON"},
        {"csv", "", "Print the results as CSV"},
        {"present", "", "Also time interop against the copy; needs a display"},
        {"time", "SECONDS", "To spend on each path's frames"},
        {"grid", "N", "When timing geometry alone: use N x N copies of the scene"}};
    for (const Alternative& alternative : alternatives()) options.push_back(alternative.option);
    return {"bench", "Times the paths on one scene and checks that their pictures agree",
            with_scene_options(options), run};
}

}  // namespace triptych::cli
