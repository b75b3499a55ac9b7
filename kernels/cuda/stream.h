#pragma once

#include <memory>

#include "kernels/cuda/check.h"

namespace triptych::cuda {

class Stream {
public:
    explicit Stream(unsigned flags = cudaStreamDefault) {
        cudaStream_t stream = nullptr;
        check(cudaStreamCreateWithFlags(&stream, flags));
        stream_.reset(stream);
    }

    operator cudaStream_t() const { return stream_.get(); }
    void synchronize() const { check(cudaStreamSynchronize(stream_.get())); }

private:
    struct Destroy {
        void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
    };

    std::unique_ptr<CUstream_st, Destroy> stream_;
};

class Event {
public:
    Event() {
        cudaEvent_t event = nullptr;
        check(cudaEventCreate(&event));
        event_.reset(event);
    }

    void record(cudaStream_t stream) { check(cudaEventRecord(event_.get(), stream)); }

    /// Both events must have completed.
    float milliseconds_since(const Event& earlier) const {
        float milliseconds = 0.0f;
        check(cudaEventElapsedTime(&milliseconds, earlier.event_.get(), event_.get()));
        return milliseconds;
    }

private:
    struct Destroy {
        void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
    };

    std::unique_ptr<CUevent_st, Destroy> event_;
};

}  // namespace triptych::cuda
