// The GPU's tree builder and walk, run on the host so that they are tested without a GPU too.

#include <numeric>
#include <random>

#include "kernels/bvh/build/builder.h"
#include "kernels/bvh/walk.h"
#include "render/trace/ray_caster.h"
#include "render/trace/tree_plan.h"
#include "tests/trace/on_every_path.h"

namespace triptych::test {
namespace {

using namespace bvh;

/// See builder.h.
class PlainProcessor {
public:
    template <class T>
    T* keep(size_t count) {
        auto array = std::make_shared<T[]>(count);
        arrays_.push_back(array);
        return array.get();
    }

    template <class T>
    T* scratch(size_t count) {
        return keep<T>(count);
    }
    static void release_scratch() {}

    template <class T>
    static const T* copy_in(const std::vector<T>& values) {
        return values.data();
    }

    template <class T>
    static T read(const T* value) {
        return *value;
    }

    template <class Body>
    static void for_each(uint32_t count, const Body& body) {
        for (uint32_t i = 0; i < count; ++i) body(i);
    }

    template <class T>
    static void running_sum(T* values, uint32_t count) {
        std::inclusive_scan(values, values + count, values);
    }

    /// Pairs off neighbours in Morton order.
    BinaryTree cluster(std::span<const BinaryNode> leaves, const MortonGrid& grid) {
        const auto count = static_cast<uint32_t>(leaves.size());
        const BinaryTree tree{keep<BinaryNode>(2 * count), keep<uint32_t>(2 * count), count};
        std::ranges::copy(leaves, tree.nodes);
        std::ranges::sort(tree.nodes, tree.nodes + count, {},
                          [&](const BinaryNode& leaf) { return grid.code_of(leaf.box.centre()); });
        for (uint32_t left = 0, parent = count; parent < tree.node_count(); left += 2, ++parent) {
            tree.nodes[parent] = {merged(tree.nodes[left].box, tree.nodes[left + 1].box), left,
                                  left + 1};
            tree.parents[left] = tree.parents[left + 1] = parent;
        }
        tree.parents[tree.root()] = no_node;
        return tree;
    }

private:
    std::vector<std::shared_ptr<void>> arrays_;
};

struct PlainBoxTest {
    static uint32_t crossed_slots(const SlabRay& ray, const WideNode& node, float t_max) {
        uint32_t crossed = 0;
        for (int slot = 0; slot < node_width; ++slot) {
            float entry = 0.0f, exit = t_max;
            for (int axis = 0; axis < 3; ++axis) {
                const uint32_t pair = node.bounds[axis][slot / 2] >> slot % 2 * 16;
                const auto distance = [&](uint32_t bound) {
                    return (node.origin[axis] +
                            static_cast<float>(bound & 255) * node.step()[axis] -
                            ray.origin[axis]) *
                           ray.inverse[axis];
                };
                entry = max_of(entry, min_of(distance(pair), distance(pair >> 8)));
                exit = min_of(exit, max_of(distance(pair), distance(pair >> 8)));
            }
            if (entry <= exit) crossed |= 1u << slot;
        }
        return crossed;
    }
};

TEST(WideBvh, FindsWhatTheReferenceFindsInOneLevelAndInTwo) {
    SceneBuilder builder("mixed");
    builder.add("room", make_box(Vec3(-3.0f), Vec3(3.0f)), {}, tilted());
    const uint32_t knot = builder.add_mesh(make_knot(60, 8, 0.2f));
    for (int i = 0; i < 9; ++i)
        builder.add_instance(knot, 0,
                             placed(Vec3(0.3f * i - 1.0f), Vec3(0.5f, 0.4f, -0.6f), 40.0f * i));
    const auto scene = builder.share();
    const SceneTables tables(scene, Mipmaps::no);

    std::mt19937 engine(3);
    const auto direction = [&] {
        return glm::normalize(Vec3(engine(), engine(), engine()) - 0x1p31f);
    };
    std::vector<Ray> rays(3000);
    for (Ray& ray : rays) ray = {.origin = direction(), .direction = direction()};
    const auto expected =
        make_ray_caster(Path::reference, scene)->nearest(rays, RayKind::scattered, 1).results;

    for (const uint64_t max_repeats : {0, 1'000'000}) {
        PlainProcessor processor;
        const BvhView view = build_bvh(processor, plan_trees(tables, tables.view(), max_repeats));
        EXPECT_EQ(view.instanced, max_repeats == 0);
        Stack stack;
        for (size_t i = 0; i < rays.size(); ++i) {
            const CountedHit found = trace_alone<instanced, PlainBoxTest>(
                view, tables.view(), rays[i], RayKind::scattered, stack);
            ASSERT_EQ(found.hit.triangle, expected[i].triangle);
            ASSERT_NEAR(found.hit.t, expected[i].t, 1e-4f);
            ASSERT_LT(found.tests, tables.view().triangle_count / 3);
        }
    }
}

}  // namespace
}  // namespace triptych::test
