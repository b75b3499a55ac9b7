#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/test_files.h"

namespace triptych::test {

struct Outcome {
    int status = 0;  ///< The exit status, or 128 plus the signal that ended it.
    std::string out;
    std::string err;
};

/// A child process, which is killed with this object if it is still running.
class Process {
public:
    /// Runs `words` in `folder`. Each of `environment` is NAME=VALUE.
    Process(const std::vector<std::string>& words, const std::filesystem::path& folder,
            const std::vector<std::string>& environment = {});
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    Outcome wait();
    bool running();
    void send(int signal) const;
    pid_t id() const { return id_; }

    /// What it has written so far.
    std::string out() const;
    std::string err() const;

private:
    bool reap(int options);

    TemporaryFolder logs_;
    pid_t id_ = 0;
    std::optional<int> status_;
};

/// The triptych program that was built beside this test program.
std::string triptych_program();

/// Polls until `condition` holds, and returns false if it never does in a generous time.
bool eventually(const std::function<bool()>& condition);

}  // namespace triptych::test
