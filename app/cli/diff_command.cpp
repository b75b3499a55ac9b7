#include "app/cli/command.h"
#include "render/compare/difference.h"
#include "render/image/image_file.h"
#include "render/session/json.h"

namespace triptych::cli {
namespace {

void print_figures(const Difference& difference) {
    fmt::print("RMSE           {:.6g}\n", difference.rmse);
    fmt::print("Relative RMSE  {:.6g}\n", difference.relative_rmse);
    fmt::print("Mean error     {:.6g}\n", difference.mean_absolute);
    fmt::print("Largest error  {:.6g}\n", difference.largest);
    fmt::print("Verdict        {}\n", verdict(difference));
}

Json figures_json(const Difference& difference) {
    return {{"version", 1},
            {"rmse", difference.rmse},
            {"relative_rmse", difference.relative_rmse},
            {"mean_error", difference.mean_absolute},
            {"largest_error", difference.largest},
            {"bias", difference.bias},
            {"bias_noise", difference.bias_noise},
            {"differing_share", difference.differing_share},
            {"agrees", difference.agrees}};
}

ExitStatus run(const Arguments& arguments) {
    constexpr double no_limit = 1e300;
    const double threshold = number_option(arguments, "max-rmse", no_limit, 0.0, no_limit);
    const std::string& first = arguments.at("A");
    const std::string& second = arguments.at("B");
    const std::string map = text_option(arguments, "output");
    if (!map.empty()) check_output_name(map);
    const FloatImage a = read_linear_image(first);
    const FloatImage b = read_linear_image(second);
    Difference difference;
    try {
        difference = measure_difference(a, b);
    } catch (const Error& error) {
        throw Error(fmt::format("{} and {}: {}", first, second, error.what()));
    }

    if (!map.empty()) {
        if (output_kind(map) == ImageKind::linear) {
            write_image(map, absolute_difference(a, b));
        } else {
            write_image(map, error_map(a, b));
        }
    }
    if (arguments.contains("json")) {
        fmt::print("{}", json_text(figures_json(difference)));
    } else {
        print_figures(difference);
    }
    return difference.rmse <= threshold ? ExitStatus::done : ExitStatus::over_threshold;
}

}  // namespace

Command diff_command() {
    return {"diff",
            "Measures how two pictures differ, in linear light",
            {{.name = "A", .help = "A picture", .required = true},
             {.name = "B", .help = "Another of the same size", .required = true},
             {"output", "MAP", "Write an error map: colours in .png, |A - B| in .exr", 'o'},
             {"max-rmse", "K", "Exit with status 3 if the RMSE is over K"},
             {"json", "", "Print the figures as JSON"}},
            run};
}

}  // namespace triptych::cli
