#pragma once

#include <functional>
#include <string>
#include <vector>

#include "render/session/settings/fields.h"
#include "render/session/settings/values.h"

namespace triptych::cli {

enum class ExitStatus : uint8_t {
    done = 0,
    failed = 1,
    wrong_usage = 2,
    over_threshold = 3,
    interrupted = 130,
};

struct Option {
    std::string name;        ///< Without dashes. One in capitals is a positional argument.
    std::string value_form;  ///< Empty for a switch.
    std::string help;
    char letter = 0;  ///< Of the short form, if there is one.
    bool required = false;
    bool negatable = false;  ///< The switch also has a --no- form, whose value is "false".
    std::string group = "Options";
};

/// The options that were given, by name. A switch has the value "true".
using Arguments = Choices;

/// `run` reports failure by throwing Error, or UsageError for a request that makes no sense.
struct Command {
    std::string name;  ///< Empty for the viewer.
    std::string summary;
    std::vector<Option> options;
    std::function<ExitStatus(const Arguments&)> run;
};

Command view_command();
Command render_command();
Command bench_command();
Command info_command();
Command diff_command();
Command devices_command();

/// Runs the command that the words name, or else the first one.
ExitStatus dispatch(const std::vector<Command>& commands, std::vector<std::string> words);

/// Throws UsageError unless pictures can be written under such a name.
void check_output_name(const std::filesystem::path& file);

inline std::string text_option(const Arguments& arguments, std::string_view name,
                               const std::string& fallback = "") {
    const auto found = arguments.find(name);
    return found == arguments.end() ? fallback : found->second;
}

template <class Number>
Number number_option(const Arguments& arguments, std::string_view name, Number fallback,
                     Number lowest, Number highest) {
    if (!arguments.contains(name)) return fallback;
    try {
        return parse_number(text_option(arguments, name), lowest, highest);
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("--{}: {}", name, error.what()));
    }
}

}  // namespace triptych::cli
