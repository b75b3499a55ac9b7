#pragma once

#include <functional>
#include <future>
#include <list>
#include <thread>

#include "app/window/model/notices.h"
#include "render/core/progress.h"

namespace triptych::window {

enum class TaskKind : uint8_t { load, picture, pick, list_path, compare, benchmark, save };

/// Slow work, each piece on a thread of its own. Work touches nothing of the viewer's: it returns
/// a Completion, which runs on the interface's thread and applies the result.
class Tasks {
public:
    using Completion = std::function<void()>;
    using Work = std::function<Completion(Progress&)>;

    struct Task {
        TaskKind kind;
        std::string label;  ///< Shown with its progress, unless empty.
        Progress progress;
        Stopwatch age;
        bool cancelled = false;
        std::promise<Completion> outcome;
        std::future<Completion> result = outcome.get_future();
        std::jthread thread;

        void cancel();
    };

    /// Cancels whatever is running, and waits for it.
    ~Tasks();

    /// Supersedes a running task of the same kind, except that nothing supersedes saving.
    void start(TaskKind kind, std::string label, Work work);
    void cancel(TaskKind kind);

    /// Runs the completions of finished tasks; failures become notices.
    void collect(Notices& notices);

    bool running(TaskKind kind) const;
    std::list<Task>& all() { return tasks_; }
    const std::list<Task>& all() const { return tasks_; }

private:
    std::list<Task> tasks_;
};

}  // namespace triptych::window
