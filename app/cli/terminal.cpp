#include "app/cli/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <mutex>

#include "render/core/files.h"
#include "render/core/stopwatch.h"

namespace triptych::cli {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

std::atomic<Progress*> interruptible{nullptr};

void on_interrupt(int signal) {
    if (Progress* progress = interruptible) progress->cancel();
    std::signal(signal, SIG_DFL);
}

bool on_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

std::string progress_line(const Progress& progress, Seconds in_stage) {
    constexpr int cells = 28;
    const double fraction = std::clamp(progress.fraction(), 0.0f, 1.0f);
    const int filled = static_cast<int>(fraction * cells);
    std::string line = fmt::format("{} [{:#<{}}{:.<{}}] {:3.0f}%", progress.stage(), "", filled, "",
                                   cells - filled, 100 * fraction);
    if (fraction > 0.01 && in_stage > Seconds(1.0))
        line += fmt::format(", {:.0f} s left", in_stage.count() * (1 - fraction) / fraction);
    return line;
}

/// A terminal gets a bar that is redrawn in place; a log gets a line now and then.
void paint(const std::stop_token& stop, const Progress& progress) {
    constexpr Seconds tick{0.1};
    const bool in_place = on_terminal();
    const Seconds period = in_place ? tick : Seconds(5.0);
    Seconds due = in_place ? Seconds(0.4) : Seconds(2.0);
    const Stopwatch total;
    Stopwatch in_stage;
    const char* stage = nullptr;

    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    while (!sleeper.wait_for(lock, stop, tick, [&] { return stop.stop_requested(); })) {
        if (progress.stage() != stage) in_stage = {};
        stage = progress.stage();
        if (total.elapsed() < due) continue;
        due = total.elapsed() + period;
        const std::string line = progress_line(progress, in_stage.elapsed());
        std::fputs((in_place ? erase_line + line : line + '\n').c_str(), stderr);
    }
    if (in_place) std::fputs(erase_line, stderr);
}

}  // namespace

void say(std::string_view message) noexcept {
    std::fprintf(stderr, "%striptych: %s\n", on_terminal() ? erase_line : "",
                 printable(message).c_str());
}

ProgressBar::ProgressBar() : painter_(paint, std::cref(progress_)) {
    interruptible = &progress_;
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_interrupt);
}

ProgressBar::~ProgressBar() {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
    interruptible = nullptr;
}

}  // namespace triptych::cli
