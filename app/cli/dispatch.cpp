#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/cli/command.h"

namespace triptych::cli {
namespace {

void declare(CLI::App& parser, const Option& option, Arguments& arguments) {
    const bool positional = std::isupper(static_cast<unsigned char>(option.name.front())) != 0;
    std::string names = positional ? option.name : "--" + option.name;
    if (option.letter != 0) names += fmt::format(",-{}", option.letter);
    if (option.negatable) names += ",!--no-" + option.name;

    CLI::Option* declared = nullptr;
    if (positional || !option.value_form.empty()) {
        const auto store = [&](const std::string& value) { arguments[option.name] = value; };
        declared = parser.add_option_function<std::string>(names, store, option.help);
        declared->option_text(positional ? " " : option.value_form);
    } else {
        const auto store = [&](int64_t count) {
            if (count > 0 || option.negatable) arguments[option.name] = fmt::to_string(count > 0);
        };
        declared = parser.add_flag_function(names, store, option.help)->option_text(" ");
    }
    declared->required(option.required)->group(option.group);
    if (!positional) declared->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

std::string command_list(const std::vector<Command>& commands) {
    std::string list = "Commands (each takes --help):";
    for (const Command& command : commands)
        if (!command.name.empty())
            list += fmt::format("\n  {:<10}{}", command.name, command.summary);
    return list;
}

}  // namespace

ExitStatus dispatch(const std::vector<Command>& commands, std::vector<std::string> words) {
    auto command = std::ranges::find_if(commands, [&](const Command& candidate) {
        return !words.empty() && !candidate.name.empty() && candidate.name == words.front();
    });
    const bool named_command = command != commands.end();
    if (named_command) words.erase(words.begin());
    if (!named_command) command = commands.begin();

    const std::string invocation = named_command ? "triptych " + command->name : "triptych";
    CLI::App parser(command->summary, invocation);
    parser.option_defaults()->group("Options");
    parser.get_help_ptr()->group("Options");
    parser.get_formatter()->column_width(34);
    parser.get_formatter()->enable_default_flag_values(false);
    parser.get_formatter()->enable_description_formatting(false);
    if (!named_command) {
        parser.description(command->summary + "\n\n" + command_list(commands));
        parser.set_version_flag("--version", "triptych " TRIPTYCH_VERSION);
    }
    Arguments arguments;
    for (const Option& option : command->options) declare(parser, option, arguments);

    try {
        std::ranges::reverse(words);  // CLI11 takes them from the back.
        parser.parse(words);
    } catch (const CLI::Success& request) {
        parser.exit(request);
        return ExitStatus::done;
    } catch (const CLI::ParseError& error) {
        throw UsageError(fmt::format("{} (see {} --help)", error.what(), invocation));
    }
    return command->run(arguments);
}

}  // namespace triptych::cli
