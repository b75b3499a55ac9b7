#include "render/import/assimp/child_process.h"

#ifdef __linux__
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace triptych {
namespace {

/// Comes before the child's result or message, so that one cut short can be told.
struct Preamble {
    uint64_t bytes = 0;
    uint64_t failed = 0;
};

size_t data_bytes_in_use() {
    std::ifstream statistics("/proc/self/statm");
    constexpr int data_column = 5;
    size_t pages = 0;
    for (int column = 0; column <= data_column; ++column) statistics >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

void send(int pipe, const void* data, size_t size) {
    for (size_t sent = 0; sent < size;) {
        const ssize_t count = write(pipe, static_cast<const char*>(data) + sent, size - sent);
        if (count < 0 && errno != EINTR) _exit(1);
        sent += std::max<ssize_t>(count, 0);
    }
}

[[noreturn]] void be_child(const std::function<std::string()>& work, rlim_t data_limit, int pipe) {
    const rlimit data{data_limit, data_limit};
    const rlimit none{0, 0};
    setrlimit(RLIMIT_DATA, &data);
    setrlimit(RLIMIT_CORE, &none);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);

    Preamble preamble;
    std::string result;
    try {
        result = work();
    } catch (const std::exception& error) {
        result = error.what();
        preamble.failed = 1;
    } catch (...) {
        _exit(1);
    }
    preamble.bytes = result.size();
    send(pipe, &preamble, sizeof(preamble));
    send(pipe, result.data(), result.size());
    _exit(0);
}

class Child {
public:
    Child(const std::function<std::string()>& work, size_t memory_bytes) {
        const size_t data_limit = data_bytes_in_use() + memory_bytes;
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot open a pipe");
        process_ = fork();
        if (process_ == 0) be_child(work, data_limit, ends[1]);
        close(ends[1]);
        pipe_ = ends[0];
    }

    ~Child() {
        close(pipe_);
        if (process_ < 0) return;
        kill(process_, SIGKILL);
        waitpid(process_, nullptr, 0);
    }

    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    void receive(void* data, size_t size, const ImportContext& context) const {
        constexpr int poll_milliseconds = 20;
        if (process_ < 0) throw Error("cannot start a process to read it");
        for (size_t received = 0; received < size;) {
            context.throw_if_cancelled();
            pollfd waiting{pipe_, POLLIN, 0};
            if (poll(&waiting, 1, poll_milliseconds) <= 0) continue;
            const ssize_t count = read(pipe_, static_cast<char*>(data) + received, size - received);
            if (count <= 0) throw Error("the file is damaged: its reader crashed on it");
            received += count;
        }
    }

private:
    pid_t process_ = -1;
    int pipe_ = -1;
};

}  // namespace

std::string run_in_child_process(const std::function<std::string()>& work, size_t memory_bytes,
                                 const ImportContext& context) {
    const Child child(work, memory_bytes);
    Preamble preamble;
    child.receive(&preamble, sizeof(preamble), context);
    std::string result(preamble.bytes, '\0');
    child.receive(result.data(), result.size(), context);
    if (preamble.failed) throw Error(result);
    return result;
}

}  // namespace triptych

#else

std::string triptych::run_in_child_process(const std::function<std::string()>& work, size_t,
                                           const ImportContext&) {
    return work();
}

#endif
