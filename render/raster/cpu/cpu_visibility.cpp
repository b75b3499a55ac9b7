#include "render/raster/cpu/cpu_visibility.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <numeric>

namespace triptych::raster {
namespace {

constexpr size_t batch_groups = 1 << 15;
constexpr size_t boxes_per_task = 128;

ScreenBounds<float> project(const DrawCall& call, const DrawnMesh& instance, const Box& box) {
    if (!call.culling) return {whole_picture(call.view), infinity};
    return project_box<float>(call.view, clip_transform(call.view, instance.to_world), box.centre(),
                              0.5f * box.extent(), reach_pixels(instance));
}

template <class Body>
void for_each_box(size_t count, Body&& body) {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count, boxes_per_task), [&](const auto& range) {
        for (size_t i = range.begin(); i < range.end(); ++i) body(i);
    });
}

/// A meshlet is transformed again in each tile that it touches, so tiles are as large as the
/// cache allows, unless that would leave threads without work.
int32_t tile_bits_for(std::span<const GroupOnScreen> groups) {
    constexpr int32_t tiles_per_thread = 4;
    if (groups.empty()) return 7;
    Rect used = groups.front().bounds.rect;
    for (const GroupOnScreen& group : groups) {
        const Rect& rect = group.bounds.rect;
        used = {std::min(used.x0, rect.x0), std::min(used.y0, rect.y0), std::max(used.x1, rect.x1),
                std::max(used.y1, rect.y1)};
    }
    const int32_t pixels = (used.x1 - used.x0 + 1) * (used.y1 - used.y0 + 1);
    const int32_t wanted = tiles_per_thread * tbb::this_task_arena::max_concurrency();
    int32_t bits = 7;
    while (bits > 5 && (pixels >> 2 * bits) < wanted) --bits;
    return bits;
}

void clear_tile(const VisibilityBuffer& buffer, const Rect& tile) {
    const int32_t blocks = (tile.x1 - tile.x0) / block_side + 1;
    for (int32_t y = tile.y0; y <= tile.y1; y += block_side)
        std::fill_n(buffer.words + buffer.id_word(buffer.layout.index(tile.x0, y)),
                    2 * block_pixels * blocks, 0u);
}

}  // namespace

void CpuVisibility::draw(const Meshlets& meshlets, const DrawCall& call) {
    order_instances(meshlets, call);
    bool clears = call.pass != Pass::translucent;
    const auto flush = [&] {
        project_batch(meshlets, call);
        draw_batch(call, std::exchange(clears, false));
        batch_.clear();
    };
    for (const InstanceInSight& instance : instances_) {
        const uint32_t count =
            meshlets.meshes[meshlets.instance_meshes[instance.index]].meshlet_count;
        for (uint32_t first = 0; first < count; first += group_meshlets) {
            if (batch_.size() == batch_groups) flush();
            batch_.push_back({{}, instance.index, first, std::min(group_meshlets, count - first)});
        }
    }
    flush();
}

void CpuVisibility::order_instances(const Meshlets& meshlets, const DrawCall& call) {
    constexpr uint32_t out_of_sight = 0xffffffffu;
    instances_.resize(meshlets.instances.size());
    for_each_box(instances_.size(), [&](size_t i) {
        const DrawnMesh& instance = meshlets.instances[i];
        const Box& box = meshlets.meshes[meshlets.instance_meshes[i]].bounds;
        instances_[i] = {0.0f, out_of_sight};
        if (!call.draws(instance) || box.empty()) return;
        const ScreenBounds<float> bounds = project(call, instance, box);
        if (!bounds.rect.empty()) instances_[i] = {bounds.nearest, static_cast<uint32_t>(i)};
    });
    std::erase_if(instances_, [](const auto& instance) { return instance.index == out_of_sight; });
    tbb::parallel_sort(instances_,
                       [](const auto& a, const auto& b) { return a.nearest > b.nearest; });
}

void CpuVisibility::project_batch(const Meshlets& meshlets, const DrawCall& call) {
    for_each_box(batch_.size(), [&](size_t i) {
        GroupOnScreen& group = batch_[i];
        const MeshRange& mesh = meshlets.meshes[meshlets.instance_meshes[group.instance]];
        group.bounds =
            project(call, meshlets.instances[group.instance],
                    meshlets.groups[mesh.first_group + group.first_meshlet / group_meshlets]);
    });
    std::erase_if(batch_, [](const GroupOnScreen& group) { return group.bounds.rect.empty(); });
    tbb::parallel_sort(batch_, [](const GroupOnScreen& a, const GroupOnScreen& b) {
        return a.bounds.nearest > b.bounds.nearest;
    });
}

void CpuVisibility::draw_batch(const DrawCall& call, bool clears) {
    const int32_t bits = tile_bits_for(batch_);
    const int32_t columns = ((call.view.width - 1) >> bits) + 1;
    std::vector<int32_t> tiles(static_cast<size_t>(columns) *
                               (((call.view.height - 1) >> bits) + 1));
    bins_.resize(std::max(bins_.size(), tiles.size()));
    for (auto& bin : bins_) bin.clear();
    for (uint32_t i = 0; i < batch_.size(); ++i) {
        const Rect& rect = batch_[i].bounds.rect;
        for (int32_t y = rect.y0 >> bits; y <= rect.y1 >> bits; ++y) {
            for (int32_t x = rect.x0 >> bits; x <= rect.x1 >> bits; ++x)
                bins_[y * columns + x].push_back(i);
        }
    }

    // The fullest tiles go first, so that no thread is left with one of them at the end.
    std::iota(tiles.begin(), tiles.end(), 0);
    std::ranges::stable_sort(tiles, std::greater(),
                             [&](int32_t tile) { return bins_[tile].size(); });
    std::atomic<size_t> next = 0;
    tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [&](int) {
        for (size_t i = next++; i < tiles.size(); i = next++) {
            const int32_t x = tiles[i] % columns << bits, y = tiles[i] / columns << bits;
            const Rect tile = overlap(Rect{x, y, x + (1 << bits) - 1, y + (1 << bits) - 1},
                                      whole_picture(call.view));
            if (clears) clear_tile(call.target, tile);
            draw_tile(call, tile, batch_, bins_[tiles[i]]);
        }
    });
}

size_t CpuVisibility::bytes() const {
    size_t total =
        instances_.capacity() * sizeof(InstanceInSight) + batch_.capacity() * sizeof(GroupOnScreen);
    for (const auto& bin : bins_) total += bin.capacity() * sizeof(uint32_t);
    return total;
}

}  // namespace triptych::raster
