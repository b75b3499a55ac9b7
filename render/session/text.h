#pragma once

#include <cstdint>
#include <string>

// Figures as people read them, in the terminal and in the panel.

namespace triptych {

/// "1,234,567"
std::string grouped(uint64_t count);

/// "1.23 G", ready for a unit to follow.
std::string with_si_prefix(double value);

/// "12.3 MB"
std::string byte_size(uint64_t bytes);

/// "0.412 ms", "38.2 ms", "4.10 s", "2 min 05 s" or "1.50 h"
std::string duration(double milliseconds);

}  // namespace triptych
