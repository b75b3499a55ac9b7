#include "render/raster/lighting/bake_probes.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "kernels/sampling/hash.h"
#include "render/core/large_vector.h"
#include "render/raster/lighting/filter_probes.h"

namespace triptych::raster {
namespace {

constexpr int32_t direction_count = 128;
constexpr int32_t bounces = 8;
constexpr size_t most_bouncing_lamps = 32;

/// What a line of sight meets: the sky, or 1 + 6 x a solid voxel + one of its faces.
constexpr int32_t sky = 0;

glm::ivec3 face_normal(int32_t face) {
    glm::ivec3 normal(0);
    normal[face / 2] = face % 2 == 0 ? 1 : -1;
    return normal;
}

template <class Body>
void for_each_range(size_t count, Body&& body) {
    tbb::parallel_for(
        tbb::blocked_range<size_t>(0, count, 512),
        [&](const auto& range) { body(range.begin(), range.end()); }, tbb::simple_partitioner());
}

/// The face of a solid voxel that is seen after a `step` along `direction`. One that another voxel
/// covers is dark, and is taken only if there is no other.
int32_t face_met(const Voxels& voxels, int32_t solid, glm::ivec3 step, Vec3 direction) {
    const SolidVoxel& voxel = voxels.solids[solid];
    int32_t best = 0;
    float best_score = -2.0f;
    for (int32_t axis = 0; axis < 3; ++axis) {
        if (step[axis] == 0) continue;
        const int32_t face = 2 * axis + (step[axis] > 0 ? 1 : 0);
        const bool open =
            voxels.solid_index[voxels.index(voxel.cell + face_normal(face))] == Voxels::empty;
        const float score = open ? (voxel.facing[axis] + 1e-3f) * std::abs(direction[axis]) : -1.0f;
        if (score > best_score) std::tie(best, best_score) = std::pair(face, score);
    }
    return 1 + 6 * solid + best;
}

/// What every cell sees in one direction. The grid is covered by parallel digital lines, and each
/// cell sees what the next one on its line does, so the cost is one step per cell.
void look_along(const Voxels& voxels, Vec3 direction, uint32_t seed, std::span<int32_t> seen) {
    const Vec3 size = glm::abs(direction);
    const int major = size.x >= max_of(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const Vec3 phase(to_unit_float(hash(seed, 0)), to_unit_float(hash(seed, 1)),
                     to_unit_float(hash(seed, 2)));
    const glm::ivec3 sign(direction.x > 0 ? 1 : -1, direction.y > 0 ? 1 : -1,
                          direction.z > 0 ? 1 : -1);
    std::vector<glm::ivec3> steps(voxels.size[major]);
    for (int32_t k = 0; k < voxels.size[major]; ++k) {
        const auto line = [&](int32_t at) {
            return glm::ivec3(glm::floor(direction / direction[major] * to_float(at) + phase));
        };
        steps[k] = line(k + sign[major]) - line(k);
        steps[k][major] = sign[major];
    }

    const auto ordered = [&](int axis, int32_t i) {
        return sign[axis] > 0 ? voxels.size[axis] - 1 - i : i;
    };
    for (int32_t k = 1; k < voxels.size.z; ++k) {
        for (int32_t j = 1; j < voxels.size.y; ++j) {
            for (int32_t i = 1; i < voxels.size.x; ++i) {
                const glm::ivec3 cell(ordered(0, i), ordered(1, j), ordered(2, k));
                const int32_t here = voxels.index(cell);
                if (voxels.solid_index[here] != Voxels::empty) continue;
                const glm::ivec3 step = steps[major == 0 ? cell.x : major == 1 ? cell.y : cell.z];
                const int32_t next = here + voxels.index(step), solid = voxels.solid_index[next];
                seen[here] =
                    solid == Voxels::empty ? seen[next] : face_met(voxels, solid, step, direction);
            }
        }
    }
}

bool reaches(const Voxels& voxels, const Lamp& lamp, glm::ivec3 cell) {
    const Vec3 offset = (lamp.light.position - voxels.centre(cell)) / voxels.spacing;
    const float length = glm::length(offset);
    // The voxels around a lamp, such as the ceiling that it hangs from, do not count.
    const float steps = min_of(length - 1.5f - lamp.radius / voxels.spacing, 1e3f);
    for (int32_t i = 1; to_float(i) < steps; ++i) {
        const glm::ivec3 at(glm::floor(Vec3(cell) + offset * (to_float(i) / length) + 0.5f));
        if (!voxels.holds(at)) break;
        if (voxels.solid_index[voxels.index(at)] != Voxels::empty) return false;
    }
    return true;
}

class Baker {
public:
    Baker(const Voxels& voxels, const BlurredEnvironment& environment)
        : voxels_(voxels),
          cells_(voxels.solid_index.size()),
          seen_(large_vector<int32_t>(cells_ * direction_count)),
          radiance_(1 + 6 * voxels.solids.size(), Vec4(0.0f)) {
        tbb::parallel_for(0, direction_count, [&](int32_t i) {
            const float height = 1.0f - (2.0f * to_float(i) + 1.0f) / direction_count;
            const Vec2 around =
                unit_circle(glm::fract(0.618034f * to_float(i))) * safe_sqrt(1.0f - square(height));
            directions_[i] = {around.x, height, around.y};
            sky_[i] = to_vec3(glossy_environment<float>(environment, directions_[i], 0.3f));
            look_along(voxels, directions_[i], i, std::span(seen_).subspan(i * cells_, cells_));
        });
        for (size_t i = 0; i < 6 * voxels.solids.size(); ++i) {
            const SolidVoxel& voxel = voxels.solids[i / 6];
            const glm::ivec3 normal = face_normal(static_cast<int32_t>(i % 6));
            const int32_t outside = voxels.index(voxel.cell + normal);
            if (voxels.solid_index[outside] != Voxels::empty) continue;
            faces_.push_back(
                {static_cast<int32_t>(i) + 1, outside, normal, voxel.albedo,
                 voxel.emission * saturate(1.0f + glm::dot(voxel.emits_towards, Vec3(normal)))});
        }
    }

    void add_lamp(const Lamp& lamp) {
        const bool beam = lamp.light.kind == LightKind::directional;
        std::vector<int32_t> seen(beam ? cells_ : 0);
        if (beam) look_along(voxels_, -lamp.light.direction, 0, seen);
        for_each_range(faces_.size(), [&](size_t first, size_t end) {
            for (Face& face : std::span(faces_).subspan(first, end - first)) {
                const glm::ivec3 cell = voxels_.solids[(face.index - 1) / 6].cell;
                const Incidence<float> light = incidence_from<float>(lamp, voxels_.centre(cell));
                const Vec3 irradiance = to_vec3(light.irradiance) *
                                        glm::dot(to_vec3(light.direction), Vec3(face.normal));
                if (!(max_component(irradiance) > 0.0f)) continue;
                if (beam ? seen[face.outside] == sky : reaches(voxels_, lamp, cell + face.normal))
                    face.own_light += face.albedo * irradiance * inv_pi;
            }
        });
    }

    void bounce() {
        std::vector<Vec4> gathered(faces_.size(), Vec4(0.0f));
        for_each_range(faces_.size(), [&](size_t first, size_t end) {
            for (int32_t d = 0; d < direction_count; ++d) {
                std::array<float, 6> cosines;
                for (int32_t face = 0; face < 6; ++face)
                    cosines[face] = max_of(glm::dot(directions_[d], Vec3(face_normal(face))), 0.0f);
                const std::array<Vec4, 2> extra{Vec4(0.0f), Vec4(sky_[d], 0.0f)};
                for (size_t i = first; i < end; ++i) {
                    const int32_t met = seen_[d * cells_ + faces_[i].outside];
                    gathered[i] += (radiance_[met] + extra[met == sky]) *
                                   cosines[static_cast<uint32_t>(faces_[i].index - 1) % 6];
                }
            }
        });
        for (size_t i = 0; i < faces_.size(); ++i) {
            const Face& face = faces_[i];
            radiance_[face.index] = Vec4(
                face.own_light + face.albedo * Vec3(gathered[i]) * (4.0f / direction_count), 0.0f);
        }
    }

    /// Projects what each cell sees on a constant and a linear term.
    BakedProbes probes() const {
        // Bright parts of the sky count for more, but never so much that the linear term wins.
        float mean = 1e-30f;
        for (const Vec3& radiance : sky_) mean += average(radiance) / direction_count;
        std::array<Vec4, direction_count> basis, sky_terms;
        BakedProbes baked{std::vector<Probe>(cells_), Vec4(0.0f)};
        for (int32_t d = 0; d < direction_count; ++d) {
            basis[d] = Vec4(2.0f * directions_[d], 1.0f) / float{direction_count};
            sky_terms[d] = basis[d] * (0.4f + 0.6f * min_of(average(sky_[d]) / mean, 6.0f));
            baked.open_sky += sky_terms[d];
        }
        for_each_range(cells_, [&](size_t first, size_t end) {
            for (int32_t d = 0; d < direction_count; ++d) {
                for (size_t i = first; i < end; ++i) {
                    Probe& probe = baked.probes[i];
                    const int32_t met = seen_[d * cells_ + i];
                    if (met == sky) {
                        probe.sky += sky_terms[d];
                    } else {
                        probe.bounced += Vec3(radiance_[met]) * basis[d].w;
                        probe.bounced_from += Vec3(basis[d]) * average(Vec3(radiance_[met]));
                    }
                }
            }
            for (size_t i = first; i < end; ++i) {
                baked.probes[i].weight = 1.0f;
                if (voxels_.solid_index[i] != Voxels::empty) baked.probes[i] = {};
            }
        });
        return baked;
    }

private:
    /// Of a solid voxel, next to an empty cell.
    struct Face {
        int32_t index;
        int32_t outside;
        glm::ivec3 normal;
        Vec3 albedo;
        Vec3 own_light;  ///< Emitted, or reflected straight from a lamp.
    };

    const Voxels& voxels_;
    size_t cells_;
    std::array<Vec3, direction_count> directions_, sky_;
    std::vector<int32_t> seen_;  ///< For each direction and each cell.
    std::vector<Face> faces_;
    std::vector<Vec4> radiance_;  ///< Indexed like `seen_`'s values; the sky's is zero.
};

}  // namespace

BakedProbes bake_probes(const Voxels& voxels, const BlurredEnvironment& environment,
                        std::span<const Lamp> lamps) {
    Baker baker(voxels, environment);
    for (const Lamp& lamp : lamps.first(std::min(lamps.size(), most_bouncing_lamps)))
        baker.add_lamp(lamp);
    for (int32_t i = 0; i < bounces; ++i) baker.bounce();
    BakedProbes baked = baker.probes();
    filter_probes(voxels, baked.open_sky.w, baked.probes);
    return baked;
}

}  // namespace triptych::raster
