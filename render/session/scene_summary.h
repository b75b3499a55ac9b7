#pragma once

#include <string>
#include <vector>

#include "render/import/import.h"

namespace triptych {

struct Fact {
    std::string label;
    std::string value;
};

/// The load report without its warnings, as rows for the terminal and the panel.
std::vector<Fact> scene_facts(const LoadedScene& loaded);

/// The whole load report, for programs.
std::string scene_json(const LoadedScene& loaded);

}  // namespace triptych
