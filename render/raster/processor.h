#pragma once

#include <memory>

#include "kernels/film/film.h"
#include "kernels/raster/pixel_pass.h"
#include "kernels/raster/visibility/draw_call.h"
#include "render/backend/backend.h"
#include "render/raster/meshlets.h"
#include "render/scene/scene_tables.h"

namespace triptych::raster {

enum class Stage : uint8_t {
    shadow_maps,
    visibility,
    occlusion,
    shading,
    translucency,
    film,
    count
};
using StageMilliseconds = std::array<double, static_cast<size_t>(Stage::count)>;

/// All that differs between the three paths: where memory is, and what runs draw calls and pixel
/// passes. Work is done in the order given, and is certain to be complete only after finish().
class Processor {
public:
    virtual ~Processor() = default;

    /// Returns a draw call with its scene and geometry filled in. Both arguments must stay alive.
    virtual DrawCall set_scene(const SceneTables& tables, const Meshlets& meshlets) = 0;

    /// Uninitialised memory that draw calls and passes can use.
    virtual std::shared_ptr<void> allocate(size_t bytes) = 0;
    virtual void clear(void* memory, size_t bytes) = 0;
    /// Between the host and that memory, either way. Complete when it returns.
    virtual void copy(void* to, const void* from, size_t bytes) = 0;
    virtual bool interleaves_keys() const = 0;

    virtual void draw(const DrawCall& call) = 0;
    virtual void forget_history() {}
    virtual void run(const PixelPass& pass, const Rect& area) = 0;

    /// The work that follows counts towards `stage`.
    virtual void begin_stage(Stage stage) = 0;
    /// Returns the time spent in each stage since the last call.
    virtual StageMilliseconds finish() = 0;

    /// Also takes the number of threads from `settings`.
    virtual FilmView restart_film(const Settings& settings) = 0;
    virtual void resolve(const Display& display, PixelTarget target) = 0;
    virtual FloatImage read_film() = 0;

    /// Held besides what allocate() has handed out.
    virtual size_t bytes() const = 0;
};

/// `path` is not `automatic`, and can run here.
std::unique_ptr<Processor> make_processor(Path path);

/// An array in a processor's memory. It never shrinks, so changing resolution back and forth while
/// the camera moves allocates nothing.
template <class T>
class Array {
public:
    /// The contents are lost if it has to grow.
    T* reserve(Processor& processor, size_t count) {
        if (count > capacity_) {
            *this = {};
            memory_ = processor.allocate(count * sizeof(T));
            capacity_ = count;
        }
        return data();
    }

    T* assign(Processor& processor, const std::vector<T>& values) {
        if (values.empty()) return nullptr;
        processor.copy(reserve(processor, values.size()), values.data(), values.size() * sizeof(T));
        return data();
    }

    T* data() const { return static_cast<T*>(memory_.get()); }
    size_t bytes() const { return capacity_ * sizeof(T); }

private:
    std::shared_ptr<void> memory_;
    size_t capacity_ = 0;
};

inline VisibilityBuffer reserve_visibility(Processor& processor, Array<uint32_t>& words,
                                           int32_t width, int32_t height) {
    const BlockLayout layout(width, height);
    return {words.reserve(processor, 2 * layout.size()), layout, processor.interleaves_keys()};
}

/// A copy of a visibility buffer's keys, row by row.
Image<uint64_t> read_keys(Processor& processor, VisibilityBuffer buffer, const View& view);

}  // namespace triptych::raster
