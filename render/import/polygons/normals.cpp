#include "render/import/polygons/normals.h"

#include <tbb/task_arena.h>

#include <utility>

#include "render/core/large_vector.h"
#include "render/core/parallel.h"
#include "render/import/polygons/polygon_mesh.h"

namespace triptych {
namespace {

const float cos_crease = std::cos(glm::radians(1.0f * crease_degrees));
const float cos_half_crease = std::cos(glm::radians(0.5f * crease_degrees));
constexpr Vec3 any_normal{0.0f, 1.0f, 0.0f};

/// A corner is compared with all the others at its vertex, so beyond this many it is left flat.
constexpr size_t most_compared_corners = 256;

/// Most vertices are smooth all round, and need only a sum. The rest are then visited one by one.
class NormalGenerator {
public:
    NormalGenerator(std::span<const Vec3> positions, std::span<const uint32_t> indices,
                    std::span<const uint32_t> groups)
        : positions_(positions), indices_(indices), groups_(groups) {
        ranges_ = map_blocks(indices.size() / 3, [&](size_t first, size_t end) {
            return std::ranges::minmax(indices.subspan(3 * first, 3 * (end - first)));
        });
    }

    GeneratedNormals run() {
        sum_faces();
        result_.is_scan = groups_.empty() && looks_scanned();
        if (!result_.is_scan && mark_creased_vertices()) split_creased_vertices();
        return std::move(result_);
    }

private:
    struct Face {
        Vec3 area;
        Vec3 direction;
        uint32_t group;
    };

    Vec3 area_of(size_t triangle) const {
        const uint32_t* v = &indices_[3 * triangle];
        const Vec3 area =
            glm::cross(positions_[v[1]] - positions_[v[0]], positions_[v[2]] - positions_[v[0]]);
        return is_finite(area * 0x1p32f) ? area : Vec3(0.0f);
    }

    uint32_t group_of(size_t triangle) const {
        return groups_.empty() ? automatic_smoothing : groups_[triangle];
    }

    /// A designed mesh has flat faces and strips, so its triangles are often parallel to the next.
    /// A dense one without them is a scan, whose sharp edges are noise.
    bool looks_scanned() const {
        constexpr size_t least_triangles = 20'000;
        constexpr size_t samples = 2'000;
        const size_t count = indices_.size() / 3;
        if (count < least_triangles) return false;
        const auto direction = [&](size_t i) { return normalize_or(area_of(i), Vec3(0.0f)); };
        size_t parallel = 0;
        for (size_t i = 0; i < samples; ++i) {
            const size_t first = (count - 2) * i / samples;
            for (const size_t t : {first, first + 1})
                parallel += glm::distance(direction(t), direction(t + 1)) < 1e-3f;
        }
        return parallel < samples / 10;
    }

    /// Calls `visit(triangle, owns)` such that one thread owns each vertex and meets its triangles
    /// in order, which lets it write there without atomics.
    template <class Visit>
    void for_each_by_owner(const Visit& visit) const {
        const size_t owners =
            std::min<size_t>(tbb::this_task_arena::max_concurrency(), ranges_.size());
        const size_t share = divide_rounding_up(positions_.size(), owners);
        for_each_index(owners, [&](size_t owner) {
            const size_t low = owner * share;
            const auto owns = [=](uint32_t vertex) { return vertex - low < share; };
            for (size_t block = 0; block < ranges_.size(); ++block) {
                if (ranges_[block].max < low || ranges_[block].min >= low + share) continue;
                const size_t end = std::min((block + 1) * items_per_block, indices_.size() / 3);
                for (size_t t = block * items_per_block; t < end; ++t) {
                    const uint32_t* v = &indices_[3 * t];
                    if (owns(v[0]) || owns(v[1]) || owns(v[2])) visit(t, owns);
                }
            }
        });
    }

    void sum_faces() {
        std::vector<Vec3>& normals = result_.normals;
        normals = large_vector<Vec3>(positions_.size());
        valences_ = large_vector<uint32_t>(positions_.size());
        if (!groups_.empty()) vertex_groups_ = large_vector<uint32_t>(positions_.size());
        for_each_by_owner([&](size_t triangle, const auto& owns) {
            const Vec3 area = area_of(triangle);
            for (const uint32_t vertex : indices_.subspan(3 * triangle, 3)) {
                if (!owns(vertex)) continue;
                normals[vertex] += area;
                ++valences_[vertex];
                if (!groups_.empty()) vertex_groups_[vertex] = groups_[triangle];
            }
        });
        for_each_item(normals.size(),
                      [&](size_t i) { normals[i] = normalize_or(normals[i], any_normal); });
    }

    bool mark_creased_vertices() {
        creased_.resize(positions_.size());
        return 0 < count_items(indices_.size() / 3, [&](size_t triangle) {
                   const DVec3 area(area_of(triangle));
                   const double least = square(cos_half_crease) * glm::dot(area, area);
                   const uint32_t group = group_of(triangle);
                   bool found = false;
                   for (const uint32_t vertex : indices_.subspan(3 * triangle, 3)) {
                       const double along = glm::dot(area, DVec3(result_.normals[vertex]));
                       const bool joins = group == automatic_smoothing
                                              ? along * std::abs(along) >= least
                                              : group != no_smoothing;
                       if (joins && (groups_.empty() || vertex_groups_[vertex] == group)) continue;
                       std::atomic_ref(creased_[vertex]).store(1, std::memory_order_relaxed);
                       found = true;
                   }
                   return found;
               });
    }

    static Vec3 normal_at(std::span<const Face> faces, const Face& own, Vec3 smooth) {
        if (own.direction == Vec3(0.0f)) return smooth;
        if (own.group == no_smoothing || faces.size() > most_compared_corners) return own.direction;
        Vec3 sum(0.0f);
        size_t joined = 0;
        for (const Face& other : faces) {
            const float least = own.group == automatic_smoothing ? cos_crease : -infinity;
            const bool joins =
                (other.group == own.group) & (glm::dot(own.direction, other.direction) >= least);
            sum += other.area * static_cast<float>(joins);  // A branch here is unpredictable.
            joined += joins;
        }
        return joined == faces.size() ? smooth : normalize_or(sum, own.direction);
    }

    /// The vertex keeps its first normal. Others go to `extra`, numbered from the position count.
    void split(uint32_t vertex, std::span<const uint32_t> corners, std::vector<Face>& faces,
               std::vector<Vec3>& extra) {
        faces.clear();
        for (const uint32_t corner : corners) {
            const Vec3 area = area_of(corner / 3);
            faces.push_back({area, normalize_or(area, Vec3(0.0f)), group_of(corner / 3)});
        }
        const Vec3 smooth = result_.normals[vertex];
        const size_t first_extra = extra.size();
        for (size_t i = 0; i < corners.size(); ++i) {
            const Vec3 normal = normal_at(faces, faces[i], smooth);
            if (i == 0) result_.normals[vertex] = normal;
            if (normal == result_.normals[vertex]) continue;
            const size_t recent = std::min(extra.size() - first_extra, most_compared_corners);
            const size_t slot =
                std::find(extra.end() - recent, extra.end(), normal) - extra.begin();
            if (slot == extra.size()) extra.push_back(normal);
            result_.corner_normals[corners[i]] = positions_.size() + slot;
        }
    }

    void split_creased_vertices() {
        // Valences become the starts, and once filled the ends, of each vertex's list of corners.
        std::vector<uint32_t>& ends = valences_;
        uint32_t total = 0;
        for (size_t i = 0; i < ends.size(); ++i) {
            const uint32_t valence = std::exchange(ends[i], total);
            if (creased_[i]) total += valence;
        }
        std::vector<uint32_t> corners = large_vector<uint32_t>(total);
        for_each_by_owner([&](size_t triangle, const auto& owns) {
            for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
                const uint32_t vertex = indices_[corner];
                if (owns(vertex) && creased_[vertex]) corners[ends[vertex]++] = corner;
            }
        });
        const auto corners_of = [&](size_t first, size_t end) {
            const size_t start = first == 0 ? 0 : ends[first - 1];
            return std::span(corners).subspan(start, ends[end - 1] - start);
        };

        std::vector<uint32_t>& corner_normals = result_.corner_normals;
        corner_normals = large_vector<uint32_t>(indices_.size());
        for_each_item(indices_.size(), [&](size_t i) { corner_normals[i] = indices_[i]; });
        const auto extras = map_blocks(ends.size(), [&](size_t first, size_t end) {
            std::vector<Face> faces;
            std::vector<Vec3> extra;
            for (size_t v = first; v < end; ++v) {
                if (creased_[v]) split(v, corners_of(v, v + 1), faces, extra);
            }
            return extra;
        });
        std::vector<uint32_t> shifts;
        for (const std::vector<Vec3>& extra : extras) {
            shifts.push_back(result_.normals.size() - positions_.size());
            result_.normals.insert(result_.normals.end(), extra.begin(), extra.end());
        }
        for_each_block(ends.size(), [&](size_t first, size_t end) {
            for (const uint32_t corner : corners_of(first, end)) {
                uint32_t& normal = corner_normals[corner];
                if (normal >= positions_.size()) normal += shifts[first / items_per_block];
            }
        });
    }

    std::span<const Vec3> positions_;
    std::span<const uint32_t> indices_;
    std::span<const uint32_t> groups_;
    std::vector<std::ranges::min_max_result<uint32_t>> ranges_;  ///< Of each block of triangles.
    std::vector<uint32_t> valences_;
    std::vector<uint32_t> vertex_groups_;
    std::vector<uint8_t> creased_;
    GeneratedNormals result_;
};

}  // namespace

GeneratedNormals generate_normals(std::span<const Vec3> positions,
                                  std::span<const uint32_t> indices,
                                  std::span<const uint32_t> groups) {
    if (indices.empty()) return {std::vector<Vec3>(positions.size(), any_normal), {}};
    return NormalGenerator(positions, indices, groups).run();
}

}  // namespace triptych
