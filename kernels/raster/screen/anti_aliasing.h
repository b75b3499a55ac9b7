#pragma once

#include "kernels/film/film.h"
#include "kernels/raster/screen/frame_image.h"

namespace triptych::raster {

/// Adds a jittered frame to the film's mean.
struct Accumulate {
    FrameImage frame;
    FilmView film;
    uint32_t earlier_frames = 0;

    TRIPTYCH_HOST_DEVICE void operator()(int32_t x, int32_t y) const {
        const int32_t index = y * frame.width + x;
        Vec4& mean = FrameImage::aligned(film.pixels[index]);
        mean += (FrameImage::aligned(frame.colors[index]) - mean) /
                static_cast<float>(earlier_frames + 1);
    }
};

/// Calls `visit(column)` for each of a row of pixels that has a neighbour with another tag
/// and quite another brightness.
template <class F, class Visit>
TRIPTYCH_HOST_DEVICE inline void for_each_edge_pixel(const FrameImage& frame, int32_t x, int32_t y,
                                                     Visit&& visit) {
    constexpr float min_contrast = 0.16f;
    const uint32_t* marks = frame.marks + y * frame.width + x;
    const IntOf<F> here = Lanes<F>::load(marks), column = Lanes<F>::counting_from(x);
    const auto stands_out_from = [&](int32_t offset) {
        const IntOf<F> other = Lanes<F>::load(marks + offset);
        const F a = float_from_bits(here & -256), b = float_from_bits(other & -256);
        return !((here & 0xff) == (other & 0xff)) && abs_of(a - b) > max_of(a, b) * min_contrast;
    };
    const auto on_edge = (column > 0 && stands_out_from(-1)) ||
                         (column < frame.width - 1 && stands_out_from(1)) ||
                         stands_out_from(y > 0 ? -frame.width : 0) ||
                         stands_out_from(y < frame.height - 1 ? frame.width : 0);
    for_each_lane(on_edge && column < frame.width, [&](int32_t lane) { visit(x + lane); });
}

/// The first frame is all that is seen in motion, so its edges are smoothed, in the manner of FXAA
/// (Lottes 2009) but only between different tags, which leaves textures sharp. It takes
/// nothing from earlier frames, so nothing trails or ghosts.
struct SmoothEdges {
    FrameImage frame;
    Vec4* smoothed_colors = nullptr;  ///< Written only at edges.
    bool transparent = false;

    template <class F>
    TRIPTYCH_HOST_DEVICE void run(int32_t x, int32_t y) const {
        for_each_edge_pixel<F>(frame, x, y, [&](int32_t column) {
            const int32_t index = frame.index_and_prefetch(smoothed_colors, column, y);
            FrameImage::aligned(smoothed_colors[index]) =
                smoothed({column, y}, FrameImage::aligned(frame.colors[index]));
        });
    }

private:
    TRIPTYCH_HOST_DEVICE int32_t index_of(glm::ivec2 at) const {
        return clamp_to(at.y, 0, frame.height - 1) * frame.width +
               clamp_to(at.x, 0, frame.width - 1);
    }

    TRIPTYCH_HOST_DEVICE float luma(glm::ivec2 at) const {
        return bits_as<float>(frame.marks[index_of(at)] & ~0xffu);
    }

    /// How far the step between `at` and `at + across` runs along the edge, and whether it ends
    /// with the other side moving over to this one.
    struct Run {
        float length;
        bool closes;
    };

    TRIPTYCH_HOST_DEVICE Run follow(glm::ivec2 at, glm::ivec2 across, glm::ivec2 along, float here,
                                    float there) const {
        constexpr int32_t longest = 16;
        for (int32_t distance = 1; distance <= longest; distance += distance < 6 ? 1 : 2) {
            const glm::ivec2 next = at + along * distance;
            const float drift = luma(next) + luma(next + across) - here - there;
            if (std::abs(drift) > 0.5f * std::abs(there - here))
                return {to_float(distance) - 0.5f, (drift > 0.0f) == (there > here)};
        }
        return {longest, false};
    }

    TRIPTYCH_HOST_DEVICE Vec4 smoothed(glm::ivec2 at, Vec4 color) const {
        const auto near = [&](int32_t dx, int32_t dy) { return luma(at + glm::ivec2(dx, dy)); };
        const float here = near(0, 0), left = near(-1, 0), right = near(1, 0), up = near(0, -1),
                    down = near(0, 1);
        const float brightest = max_of(max_of(max_of(left, right), max_of(up, down)), here);
        const float range = brightest - min_of(min_of(min_of(left, right), min_of(up, down)), here);

        const float nw = near(-1, -1), ne = near(1, -1), sw = near(-1, 1), se = near(1, 1);
        const auto bend = [](float a, float middle, float b) {
            return std::abs(a + b - 2.0f * middle);
        };
        const bool level = bend(nw, left, sw) + 2.0f * bend(up, here, down) + bend(ne, right, se) >=
                           bend(nw, up, ne) + 2.0f * bend(left, here, right) + bend(sw, down, se);
        const float before = level ? up : left, after = level ? down : right;
        const bool towards_after = std::abs(after - here) > std::abs(before - here);
        const float there = towards_after ? after : before;
        const glm::ivec2 along(level, !level);
        const glm::ivec2 across = glm::ivec2(along.y, along.x) * (towards_after ? 1 : -1);

        const Run back = follow(at, across, -along, here, there),
                  ahead = follow(at, across, along, here, there);
        const Run nearer = back.length < ahead.length ? back : ahead;
        float share = nearer.closes ? 0.5f - nearer.length / (back.length + ahead.length) : 0.0f;
        // Detail smaller than a pixel makes no runs; it goes by how much it stands out.
        const float around =
            (2.0f * (left + right + up + down) + nw + ne + sw + se) * (1.0f / 12.0f);
        const float alone = saturate(std::abs(around - here) / range);
        share = max_of(share, 0.45f * square(alone * alone * (3.0f - 2.0f * alone)));

        // Weighted against brightness, or an edge against a lamp would stay as jagged as it was.
        const float mine = (1.0f - share) * (there + 0.3f * brightest),
                    theirs = share * (here + 0.3f * brightest);
        const Vec4 other = FrameImage::aligned(frame.colors[index_of(at + across)]);
        return glm::mix(color, other, transparent ? share : theirs / (mine + theirs));
    }
};

/// A second pass, because SmoothEdges reads its neighbours' colours as they were.
struct KeepSmoothedEdges {
    FrameImage frame;
    Vec4* smoothed_colors = nullptr;

    template <class F>
    TRIPTYCH_HOST_DEVICE void run(int32_t x, int32_t y) const {
        for_each_edge_pixel<F>(frame, x, y, [&](int32_t column) {
            const int32_t index = frame.index_and_prefetch(smoothed_colors, column, y);
            FrameImage::aligned(frame.colors[index]) = FrameImage::aligned(smoothed_colors[index]);
        });
    }
};

}  // namespace triptych::raster
