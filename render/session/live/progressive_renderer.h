#pragma once

#include <functional>

#include "render/backend/paths.h"

namespace triptych {

struct RenderRequest {
    std::shared_ptr<const Scene> scene;
    Settings settings;

    bool operator==(const RenderRequest&) const = default;
};

/// Where backends come from; tests substitute ones that fail or dawdle.
struct BackendSource {
    std::function<PathChoice(Path)> choose = choose_path;
    std::function<std::unique_ptr<Backend>(Path, Mode)> make = make_backend;
};

/// Takes the picture of one request from a quick, coarse preview to its last sample, in slices
/// short enough to keep up with a moving camera. If the GPU fails, it carries on on the CPU.
class ProgressiveRenderer {
public:
    explicit ProgressiveRenderer(BackendSource source) : source_(std::move(source)) {}

    /// Keeps the samples if only the display changed. Throws Error, and then has nothing to do.
    void start(const RenderRequest& request);

    /// Works for a few milliseconds. Throws as start() does.
    void step();

    /// Like step(), but straight at full size and only up to the next whole sample. Returns true
    /// once it is there.
    bool step_to_whole_sample();

    /// Writes the frame that frame_due() announced. Returns false if the GPU failed instead.
    bool resolve(PixelTarget target);

    /// Whether start() would have to build anything.
    bool must_prepare(const RenderRequest& request) const;

    /// Whether a newer request should wait a moment: constant motion would otherwise show nothing.
    bool owes_first_frame() const;

    bool frame_due() const;
    bool accepts(const PixelTarget& target) const;
    bool running() const { return running_; }
    bool at_full_size() const { return divisor_ == 1; }
    bool converged() const { return running_ && at_full_size() && statistics_.finished; }

    /// As the backend has them: with a concrete path, and perhaps a reduced size.
    const Settings& settings() const { return settings_; }
    const Statistics& statistics() const { return statistics_; }
    const std::string& fallback_reason() const { return choice_.reason; }
    Backend& backend() { return *backend_; }

private:
    void prepare();
    void restart(uint32_t divisor);
    void tune_preview();

    template <class Work>
    bool guarded(const Work& work);

    BackendSource source_;
    RenderRequest request_;
    PathChoice choice_;
    std::unique_ptr<Backend> backend_;
    bool running_ = false;

    Settings settings_;
    Statistics statistics_;
    uint32_t divisor_ = 1;          ///< Of each side of the picture being rendered.
    uint32_t preview_divisor_ = 1;  ///< With which the next request will start.
    double shown_samples_ = 0.0;
    bool shown_finished_ = false;  ///< Denoising changes the picture without adding samples. ///<
                                   ///< Zero while the present film has not been shown.
    bool request_shown_ = false;
    Stopwatch since_request_;
    Stopwatch since_restart_;
    Stopwatch since_shown_;
};

}  // namespace triptych
