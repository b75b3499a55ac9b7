#pragma once

#include "kernels/film/film.h"
#include "kernels/raster/screen/frame_image.h"

namespace triptych::raster {

/// Adds a frame to the film. The first frame is all that is seen in motion, so its edges are
/// smoothed, in the manner of FXAA (Lottes 2009) but only between different primitives, which
/// leaves textures sharp. It takes nothing from earlier frames, so nothing trails or ghosts.
struct Accumulate {
    FrameImage frame;
    FilmView film;
    uint32_t earlier_frames = 0;

    TRIPTYCH_HOST_DEVICE void operator()(int32_t x, int32_t y) const {
        const int32_t index = y * frame.width + x;
        Vec4 color = FrameImage::aligned(frame.colors[index]);
        if (frame.marks && on_boundary(x, y)) color = smoothed({x, y}, color);
        Vec4& mean = FrameImage::aligned(film.pixels[index]);
        mean = add_to_mean(earlier_frames > 0 ? mean : color, earlier_frames, color);
    }

    TRIPTYCH_HOST_DEVICE bool on_boundary(int32_t x, int32_t y) const {
        const uint32_t here = mark({x, y});
        return (((here ^ mark({x - 1, y})) | (here ^ mark({x + 1, y})) | (here ^ mark({x, y - 1})) |
                 (here ^ mark({x, y + 1}))) &
                0xff) != 0;
    }

private:
    TRIPTYCH_HOST_DEVICE int32_t index_of(glm::ivec2 at) const {
        return clamp_to(at.y, 0, frame.height - 1) * frame.width +
               clamp_to(at.x, 0, frame.width - 1);
    }

    TRIPTYCH_HOST_DEVICE uint32_t mark(glm::ivec2 at) const { return frame.marks[index_of(at)]; }
    TRIPTYCH_HOST_DEVICE float luma(glm::ivec2 at) const { return bits_as<float>(mark(at)); }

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
        constexpr float min_contrast = 0.1f;
        const auto near = [&](int32_t dx, int32_t dy) { return luma(at + glm::ivec2(dx, dy)); };
        const float here = near(0, 0), left = near(-1, 0), right = near(1, 0), up = near(0, -1),
                    down = near(0, 1);
        const float brightest = max_of(max_of(max_of(left, right), max_of(up, down)), here);
        const float range = brightest - min_of(min_of(min_of(left, right), min_of(up, down)), here);
        if (!(range > min_contrast * brightest + 1e-20f)) return color;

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
        return glm::mix(color, other, film.transparent ? share : theirs / (mine + theirs));
    }
};

}  // namespace triptych::raster
