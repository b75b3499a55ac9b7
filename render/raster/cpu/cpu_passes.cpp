#include "render/raster/cpu/cpu_passes.h"

#include <tbb/parallel_for.h>

#include <bit>

#include "render/core/cpu_dispatch.h"
#include "render/raster/cpu/targets.h"
#include "render/raster/reference/reference_passes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/raster/cpu/cpu_passes.cpp"
#include <hwy/foreach_target.h>

#include "render/raster/cpu/texture-inl.h"

HWY_BEFORE_NAMESPACE();
namespace triptych::raster::HWY_NAMESPACE {
namespace {

/// Shades a tile in full vectors of one instance each. Pixels wait in their instance's queue until
/// there are enough, so the edges of objects cost no idle lanes.
class TileShader {
public:
    explicit TileShader(const ShadeBasic& pass) : pass_(pass), geometry_(pass.context.geometry) {}

    TRIPTYCH_LANES_ENTRY void shade(const Rect& tile) {
        const VisibilityBuffer& visibility = pass_.context.visibility;
        const FrameImage& frame = pass_.context.frame;
        for (int32_t top = tile.y0; top <= tile.y1; top += block_side) {
            for (int32_t left = tile.x0; left <= tile.x1; left += block_side) {
                if (top + 2 * block_side <= frame.height) prefetch_block(left, top + block_side);
                const uint32_t* block =
                    visibility.words + visibility.id_word(visibility.layout.index(left, top));
                for (int32_t i = 0; i < block_pixels; i += lane_count) {
                    const Ints x = (lane_numbers() & 3) + left,
                               y = ((lane_numbers() + i) >> 2) + top;
                    const Ints ids =
                        select(load(block + block_pixels + i) == 0, Ints(no_id), load(block + i));
                    sort_into_queues(block + i, ids, y << 16 | x,
                                     x < tile.x1 + 1 && y < tile.y1 + 1);
                }
            }
        }
        for (Queue& queue : queues_) drain(queue);
    }

private:
    static constexpr int32_t no_id = -1;

    struct Queue {
        uint32_t instance = no_instance;  ///< Which stands for the background.
        uint32_t first_id = no_id;
        uint32_t id_count = 1;
        int32_t length = 0;
        std::array<int32_t, size_t{2} * lane_count> ids, pixels;
    };

    /// A tile's rows are too short for the processor to see where it will be next.
    void prefetch_block(int32_t left, int32_t top) const {
        const VisibilityBuffer& visibility = pass_.context.visibility;
        const FrameImage& frame = pass_.context.frame;
        const uint32_t* block =
            visibility.words + visibility.id_word(visibility.layout.index(left, top));
        __builtin_prefetch(block, 0, 2);
        __builtin_prefetch(block + block_pixels, 0, 2);
        for (int32_t y = top; y < top + block_side; ++y)
            __builtin_prefetch(frame.colors + y * frame.width + left, 0, 2);
        if (frame.marks)
            __builtin_prefetch(
                frame.marks + (top + left / block_side % block_side) * frame.width + left, 0, 2);
    }

    void sort_into_queues(const uint32_t* stored, const Ints& ids, const Ints& pixels,
                          Mask waiting) {
        const auto belongs = [&] {
            return below_as_unsigned(ids - static_cast<int32_t>(current_->first_id),
                                     static_cast<int32_t>(current_->id_count));
        };
        while (any_of(waiting)) {
            if (!any_of(waiting && belongs())) {
                const int lane = std::countr_zero(lane_bits(waiting));
                switch_to(stored[block_pixels + lane] == 0 ? no_id : stored[lane]);
            }
            const Mask taken = waiting && belongs();
            waiting = waiting && !taken;
            Queue& queue = *current_;
            if (lane_bits(taken) == (1u << lane_count) - 1) {
                shade_lanes(queue.instance, ids, pixels, lane_count, true);
                continue;
            }
            store(&queue.ids[queue.length], hn::Compress(ids.raw, int_mask(taken)));
            store(&queue.pixels[queue.length], hn::Compress(pixels.raw, int_mask(taken)));
            queue.length += std::popcount(lane_bits(taken));
            if (queue.length < lane_count) continue;
            shade_lanes(queue.instance, load(queue.ids.data()), load(queue.pixels.data()),
                        lane_count);
            store(queue.ids.data(), load(&queue.ids[lane_count]));
            store(queue.pixels.data(), load(&queue.pixels[lane_count]));
            queue.length -= lane_count;
        }
    }

    void switch_to(uint32_t id) {
        current_ = &queues_.back();
        if (id == static_cast<uint32_t>(no_id)) return;
        const uint32_t instance = instance_of(geometry_, id >> meshlet_bits);
        current_ = &queues_[instance % (queues_.size() - 1)];
        if (current_->instance == instance) return;
        drain(*current_);
        const uint32_t first = geometry_.instances[instance].first_drawn;
        const uint32_t end = instance + 1 < geometry_.instance_count
                                 ? geometry_.instances[instance + 1].first_drawn
                                 : geometry_.drawn_meshlets;
        current_->instance = instance;
        current_->first_id = first << meshlet_bits;
        current_->id_count = (end - first) << meshlet_bits;
    }

    /// Idle lanes repeat the first pixel.
    void drain(Queue& queue) const {
        if (queue.length == 0) return;
        const Mask used = first_lanes(queue.length);
        shade_lanes(queue.instance, select(used, load(queue.ids.data()), Ints(queue.ids[0])),
                    select(used, load(queue.pixels.data()), Ints(queue.pixels[0])), queue.length);
        queue.length = 0;
    }

    TRIPTYCH_LANES_ENTRY void shade_lanes(uint32_t instance, const Ints& ids, const Ints& pixels,
                                          int32_t count, bool whole_stamp = false) const {
        if (instance != no_instance && geometry_.instances[instance].layered) return;
        const Ints x = pixels & 0xffff, y = pixels >> 16;
        Shaded<Floats> color = instance == no_instance ? pass_.background<Floats>(x, y)
                                                       : pass_.surface<Floats>(instance, ids, x, y);
        color.rgb = finite_or_black(color.rgb);
        const FrameImage frame = pass_.context.frame;
        std::array<Vec4, lane_count> colors;
        std::array<int32_t, lane_count> indices;
        std::array<uint32_t, lane_count> marks;
        hn::StoreInterleaved4(color.rgb.x.raw, color.rgb.y.raw, color.rgb.z.raw, color.alpha.raw,
                              float_tag, &colors[0].x);
        store(indices.data(), y * frame.width + x);
        store(marks.data(), edge_mark(color));
        // A whole stamp goes out a row at a time.
        const auto write = [&](auto pixels_in_run) {
            for (int32_t i = 0; i < count; i += pixels_in_run) {
                std::memcpy(frame.colors + indices[i], &colors[i], pixels_in_run * sizeof(Vec4));
                if (frame.marks)
                    std::memcpy(frame.marks + indices[i], &marks[i],
                                pixels_in_run * sizeof(uint32_t));
            }
        };
        whole_stamp ? write(std::integral_constant<int32_t, block_side>())
                    : write(std::integral_constant<int32_t, 1>());
    }

    const ShadeBasic& pass_;
    const Geometry& geometry_;
    std::array<Queue, 17> queues_;  ///< The last is for the background.
    Queue* current_ = &queues_.back();
};

template <class Pass>
TRIPTYCH_LANES_ENTRY void run_rows(const Pass pass, const Rect tile) {
    for (int32_t y = tile.y0; y <= tile.y1; ++y) {
        for (int32_t x = tile.x0; x <= tile.x1; x += lane_count) pass.template run<Floats>(x, y);
    }
}

void run_tile(const PixelPass& pass, const Rect& tile) {
    std::visit(
        [&]<class Pass>(const Pass& chosen) {
            if constexpr (std::is_same_v<Pass, ShadeBasic>) {
                TileShader(chosen).shade(tile);
            } else if constexpr (RowPass<Pass>) {
                run_rows(chosen, tile);
            } else {
                // The rest take one pixel at a time, as the tracer's material code does.
                run_reference(pass, tile);
            }
        },
        pass);
}

}  // namespace
}  // namespace triptych::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::raster {

HWY_EXPORT(run_tile);

void run_on_cpu(const PixelPass& pass, const Rect& area) {
    // Shading gains from texels that stay in the cache; the other passes stream along rows.
    const bool shading = std::holds_alternative<ShadeBasic>(pass);
    const int32_t width = shading ? 128 : 2048, height = shading ? 64 : 8;
    const int32_t columns = (area.x1 - area.x0) / width + 1,
                  rows = (area.y1 - area.y0) / height + 1;
    tbb::parallel_for(0, columns * rows, [&](int32_t index) {
        [[maybe_unused]] const FlushDenormals flush;
        const int32_t x = area.x0 + index % columns * width, y = area.y0 + index / columns * height;
        HWY_DYNAMIC_DISPATCH(run_tile)(pass,
                                       overlap(Rect{x, y, x + width - 1, y + height - 1}, area));
    });
}

}  // namespace triptych::raster
#endif
