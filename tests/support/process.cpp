#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "render/core/files.h"
#include "render/core/stopwatch.h"

namespace triptych::test {

Process::Process(const std::vector<std::string>& words, const std::filesystem::path& folder,
                 const std::vector<std::string>& environment) {
    std::vector<std::string> line{"env", "--chdir=" + folder.string()};
    line.insert(line.end(), environment.begin(), environment.end());
    line.insert(line.end(), words.begin(), words.end());
    std::vector<char*> arguments(line.size() + 1);
    for (size_t i = 0; i < line.size(); ++i) arguments[i] = line[i].data();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, logs_.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 2, logs_.write("err", "").c_str(), O_WRONLY, 0);
    const int failure = posix_spawnp(&id_, "env", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw Error("cannot start " + words.front());
}

Process::~Process() {
    if (!running()) return;
    send(SIGKILL);
    reap(0);
}

bool Process::reap(int options) {
    int status = 0;
    if (!status_ && waitpid(id_, &status, options) == id_)
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return status_.has_value();
}

Outcome Process::wait() {
    reap(0);
    return {status_.value_or(-1), out(), err()};
}

bool Process::running() {
    return !reap(WNOHANG);
}

void Process::send(int signal) const {
    if (!status_) kill(id_, signal);
}

std::string Process::out() const {
    return std::string(read_file(logs_.path() / "out").view());
}

std::string Process::err() const {
    return std::string(read_file(logs_.path() / "err").view());
}

std::string triptych_program() {
    return (std::filesystem::read_symlink("/proc/self/exe").parent_path() / "triptych").string();
}

bool eventually(const std::function<bool()>& condition) {
    constexpr Seconds patience{60.0};
    for (const Stopwatch clock; clock.elapsed() < patience;) {
        if (condition()) return true;
        std::this_thread::sleep_for(Seconds(0.01));
    }
    return false;
}

}  // namespace triptych::test
