#pragma once

#include "render/bench/path_benchmark.h"

namespace triptych {

/// "1.0", "37.4" or "1,280"
std::string speed_up_text(double factor);

/// Tables for the terminal.
std::string report_text(const PathReport& report);

std::string report_json(const PathReport& report);

/// One row for each run's frame, and one for each of its stages.
std::string report_csv(const PathReport& report);

}  // namespace triptych
