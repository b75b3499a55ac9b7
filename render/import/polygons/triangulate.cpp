#include "render/import/polygons/triangulate.h"

#include <algorithm>

namespace triptych {
namespace {

using Point = glm::dvec2;

/// Positive for a left turn.
double turn(Point a, Point b, Point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Ear clipping of a counter-clockwise outline, which may touch itself, as those with holes do.
class EarClipper {
public:
    explicit EarClipper(std::vector<Point> points)
        : points_(std::move(points)), before_(points_.size()), after_(points_.size()) {
        const uint32_t count = points_.size();
        for (uint32_t i = 0; i < count; ++i) {
            before_[i] = (i + count - 1) % count;
            after_[i] = (i + 1) % count;
        }
        for (uint32_t i = 0; i < count; ++i) {
            if (turn_at(i) <= 0.0) blockers_.push_back(i);
        }
        std::ranges::sort(blockers_, {}, [&](uint32_t i) { return points_[i].x; });
    }

    void clip(std::vector<uint32_t>& triangles) {
        uint32_t corner = 0;
        size_t misses = 0;
        for (size_t left = points_.size(); left > 2;) {
            // A round without an ear admits straight corners; after two, the outline must cross
            // itself, and what is left is cut as it comes.
            const bool forced = left == 3 || misses >= 2 * left || work_ > most_work;
            const bool flat = turn_at(corner) == 0.0 && (misses >= left || doubles_back(corner));
            if (!forced && !flat && !is_ear(corner)) {
                corner = after_[corner];
                ++misses;
                continue;
            }
            const uint32_t a = before_[corner];
            const uint32_t c = after_[corner];
            triangles.insert(triangles.end(), {a, corner, c});
            after_[a] = c;
            before_[c] = a;
            after_[corner] = corner;
            // Skipping a corner gives rounds of small triangles instead of a fan of slivers.
            corner = doubles_back(a) ? a : doubles_back(c) ? c : after_[c];
            if (!forced) misses = 0;
            --left;
        }
    }

private:
    /// Bounds the time that one outline can take to about a second.
    static constexpr size_t most_work = 300'000'000;

    double turn_at(uint32_t i) const {
        return turn(points_[before_[i]], points_[i], points_[after_[i]]);
    }

    bool doubles_back(uint32_t i) const {
        return turn_at(i) == 0.0 &&
               glm::dot(points_[i] - points_[before_[i]], points_[after_[i]] - points_[i]) <= 0.0;
    }

    bool is_ear(uint32_t corner) {
        const Point a = points_[before_[corner]];
        const Point b = points_[corner];
        const Point c = points_[after_[corner]];
        ++work_;
        if (turn(a, b, c) <= 0.0) return false;
        const auto [low, high] = std::minmax({a.x, b.x, c.x});
        const auto x_of = [&](uint32_t i) { return points_[i].x; };
        for (auto it = std::ranges::lower_bound(blockers_, low, {}, x_of);
             it != blockers_.end() && x_of(*it) <= high; ++it, ++work_) {
            const Point p = points_[*it];
            if (after_[*it] == *it || p == a || p == b || p == c) continue;
            if (turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0 && turn(c, a, p) >= 0.0) return false;
        }
        return true;
    }

    std::vector<Point> points_;
    std::vector<uint32_t> before_;
    std::vector<uint32_t> after_;     ///< A clipped corner points at itself.
    std::vector<uint32_t> blockers_;  ///< Only a corner that is not convex can lie in an ear.
    size_t work_ = 0;
};

}  // namespace

void triangulate(std::span<const Vec3> positions, std::span<const uint32_t> polygon,
                 std::vector<uint32_t>& triangles) {
    const uint32_t count = polygon.size();
    const auto corner = [&](uint32_t i) {
        return DVec3(positions[polygon[i]]) - DVec3(positions[polygon[0]]);
    };
    DVec3 normal(0.0);
    for (uint32_t i = 2; i < count; ++i) normal += glm::cross(corner(i - 1), corner(i));

    bool convex = true;
    for (uint32_t i = 0, before = count - 1; convex && i < count; before = i++) {
        const DVec3 after = corner(i + 1 == count ? 0 : i + 1);
        convex = glm::dot(glm::cross(corner(i) - corner(before), after - corner(i)), normal) > 0.0;
    }
    const DVec3 size = glm::abs(normal);
    const double area = size.x + size.y + size.z;
    if (convex || !std::isfinite(area) || area == 0.0) {
        for (uint32_t i = 2; i < count; ++i) triangles.insert(triangles.end(), {0, i - 1, i});
        return;
    }

    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    std::vector<Point> points(count);
    for (uint32_t i = 0; i < count; ++i) {
        const DVec3 p = corner(i);
        points[i] = {p[(axis + 1) % 3],
                     normal[axis] > 0.0 ? p[(axis + 2) % 3] : -p[(axis + 2) % 3]};
    }
    EarClipper(std::move(points)).clip(triangles);
}

}  // namespace triptych
