#pragma once

#include <atomic>

#include "kernels/core/error.h"

namespace triptych {

/// The link between long work and whoever waits for it. Any thread may call any member.
class Progress {
public:
    /// `stage` must be a string literal. Throws Cancelled once cancel() has been called.
    void report(const char* stage, float fraction) {
        stage_ = stage;
        fraction_ = fraction;
        throw_if_cancelled();
    }

    void throw_if_cancelled() const {
        if (cancelled_) throw Cancelled();
    }

    void cancel() { cancelled_ = true; }
    const char* stage() const { return stage_; }
    float fraction() const { return fraction_; }

private:
    std::atomic<const char*> stage_{""};
    std::atomic<float> fraction_{0.0f};
    std::atomic<bool> cancelled_{false};
};

}  // namespace triptych
