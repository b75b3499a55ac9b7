#pragma once

#include "render/bench/path_benchmark.h"

namespace triptych {

/// Tables for the terminal.
std::string report_text(const PathReport& report);

std::string report_json(const PathReport& report);

/// One row for each run's frame, and one for each of its stages.
std::string report_csv(const PathReport& report);

}  // namespace triptych
