#include "app/window/model/tasks.h"

#include <algorithm>

#include "app/window/platform/window.h"

namespace triptych::window {

void Tasks::Task::cancel() {
    cancelled = true;
    progress.cancel();
}

Tasks::~Tasks() {
    for (Task& task : tasks_) task.cancel();
}

void Tasks::start(TaskKind kind, std::string label, Work work) {
    if (kind != TaskKind::save) cancel(kind);
    Task& task = tasks_.emplace_back(kind, std::move(label));
    task.thread = std::jthread([&task, job = std::move(work)] {
        try {
            task.outcome.set_value(job(task.progress));
        } catch (...) {
            task.outcome.set_exception(std::current_exception());
        }
        Window::wake();
    });
}

void Tasks::cancel(TaskKind kind) {
    for (Task& task : tasks_)
        if (task.kind == kind) task.cancel();
}

void Tasks::collect(Notices& notices) {
    for (auto task = tasks_.begin(); task != tasks_.end();) {
        if (task->result.wait_for(Seconds(0.0)) != std::future_status::ready) {
            ++task;
            continue;
        }
        std::future<Completion> result = std::move(task->result);
        const bool wanted = !task->cancelled;
        task = tasks_.erase(task);
        try {
            if (wanted) result.get()();
        } catch (const std::bad_alloc&) {
            notices.complain("out of memory");
        } catch (const std::exception& error) {
            notices.complain(error.what());
        }
    }
}

bool Tasks::running(TaskKind kind) const {
    return std::ranges::any_of(
        tasks_, [&](const Task& task) { return task.kind == kind && !task.cancelled; });
}

}  // namespace triptych::window
