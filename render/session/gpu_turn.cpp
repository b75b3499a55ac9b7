#include "render/session/gpu_turn.h"

#include <atomic>

namespace triptych {
namespace {

std::atomic<uint32_t> next_ticket{0};
std::atomic<uint32_t> now_serving{0};

}  // namespace

GpuTurn::GpuTurn(Path path) : held_(path == Path::gpu) {
    if (!held_) return;
    const uint32_t ticket = next_ticket++;
    for (uint32_t serving = now_serving; serving != ticket; serving = now_serving)
        now_serving.wait(serving);
}

GpuTurn::~GpuTurn() {
    if (!held_) return;
    ++now_serving;
    now_serving.notify_all();
}

}  // namespace triptych
