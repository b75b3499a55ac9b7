#pragma once

#include <string_view>
#include <thread>

#include "render/core/progress.h"

namespace triptych::cli {

/// Writes one line to stderr.
void say(std::string_view message) noexcept;

/// While it lives, work that takes more than a moment shows its progress on stderr, and Ctrl-C
/// cancels it. A second Ctrl-C ends the program at once. Only one may exist at a time.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar();

    Progress& progress() { return progress_; }

private:
    Progress progress_;
    std::jthread painter_;
};

}  // namespace triptych::cli
