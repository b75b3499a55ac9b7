#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "render/backend/settings.h"
#include "render/core/stopwatch.h"
#include "render/scene/scene.h"

namespace triptych {

enum class Memory : uint8_t { host, device };

/// Width x height display pixels, top row first, with straight alpha. Only the GPU path can write
/// to device memory, such as a mapped PBO.
struct PixelTarget {
    std::span<Rgba8> pixels;
    Memory memory = Memory::host;
};

struct StageTime {
    std::string name;
    double milliseconds = 0.0;
};

struct Statistics {
    double samples = 0.0;  ///< Per pixel since restart(); a fraction while a pass is under way.
    bool finished = false;
    double seconds = 0.0;             ///< Spent in advance() since restart().
    uint64_t primitives = 0;          ///< Rays traced or triangles submitted since restart().
    std::vector<StageTime> stages;    ///< Mean time for one sample per pixel.
    double build_milliseconds = 0.0;  ///< What set_scene() took.
    size_t memory_bytes = 0;          ///< Held beyond the scene itself.
};

/// One path in one mode. Call set_scene() and then restart() before anything else. One thread at
/// a time may use a backend, and each call has finished its work when it returns. The GPU path
/// throws DeviceError.
class Backend {
public:
    virtual ~Backend() = default;

    virtual void set_scene(std::shared_ptr<const Scene> scene) = 0;

    /// Starts a new picture. Cheap, unless the size or the environment changes. Throws Error if
    /// the environment cannot be read or this mode lacks the AOV.
    virtual void restart(const Settings& settings) = 0;

    /// Adds samples for about `budget`, making some progress however small that is. The finished
    /// picture does not depend on how the work was sliced.
    virtual void advance(Seconds budget) = 0;

    /// Like advance(), but stops and returns true at the next moment when every pixel has the same
    /// number of samples: a picture that a render of just that many would repeat. The default suits
    /// backends whose count of samples is a whole number only then.
    virtual bool advance_to_whole_sample(Seconds /*budget*/) {
        advance(Seconds(0.0));
        const double samples = statistics().samples;
        return samples == std::floor(samples);
    }

    /// Takes the samples so far as all there will be. True if work remains, such as denoising,
    /// which advance() then does until the picture is finished.
    virtual bool stop_sampling() { return false; }

    /// Tone maps the film as it stands.
    virtual void resolve(const Display& display, PixelTarget target) = 0;

    /// The mean of each pixel's samples. Alpha is 1 unless the background is transparent or the
    /// AOV is not `color`.
    virtual FloatImage read_film() = 0;

    virtual Statistics statistics() const = 0;
};

}  // namespace triptych
