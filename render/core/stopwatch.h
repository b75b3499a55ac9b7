#pragma once

#include <chrono>

namespace triptych {

using Seconds = std::chrono::duration<double>;

/// Wall time since construction.
class Stopwatch {
public:
    Seconds elapsed() const { return Clock::now() - start_; }
    double milliseconds() const { return elapsed().count() * 1e3; }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

}  // namespace triptych
