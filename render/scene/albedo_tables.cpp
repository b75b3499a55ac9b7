#include "render/scene/albedo_tables.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "kernels/core/frame.h"
#include "kernels/material/fresnel.h"
#include "kernels/material/ggx.h"
#include "kernels/material/sheen.h"

namespace triptych {
namespace {

/// Tabulates the mean of `weight(to_eye, roughness, u)` over the unit square.
template <class Weight>
auto integrate(Weight weight) {
    using Value = decltype(weight(Vec3(), 0.0f, Vec2()));
    // A Fibonacci lattice: the most even set of points in two dimensions.
    constexpr int points = 233;
    constexpr int stride = 144;
    std::vector<Value> table(albedo_table_size);
    const auto fill = [&](int cell) {
        const int row = cell / albedo_table_side;
        const int column = cell % albedo_table_side;
        const float cosine = max_of(square(column / (albedo_table_side - 1.0f)), 1e-4f);
        const Vec3 to_eye(safe_sqrt(1.0f - square(cosine)), 0.0f, cosine);
        Value sum(0.0f);
        for (int i = 0; i < points; ++i) {
            // Crowded towards u.x = 1, where the long tail of a smooth lobe lies.
            const float rest = (i + 0.5f) / points;
            const Vec2 u(1.0f - square(rest), (i * stride % points + 0.5f) / points);
            sum += weight(to_eye, row / (albedo_table_side - 1.0f), u) * (2.0f * rest);
        }
        table[cell] = sum / static_cast<float>(points);
    };
    // Isolated, or a waiting thread could pick up a task that needs the static being initialised.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, albedo_table_size, fill); });
    return table;
}

/// The share of light, scattered by a visible facet, that no other facet blocks: G2 / G1.
float unshadowed(const Ggx& ggx, Vec3 o, Vec3 i) {
    return ggx.visibility(o, i) * std::abs(i.z) / ggx.masking(o);
}

}  // namespace

const std::vector<Vec2>& ggx_albedo_table() {
    static const auto table = integrate([](Vec3 o, float roughness, Vec2 u) {
        const Ggx ggx = make_ggx(roughness);
        const Vec3 h = ggx.square_to_visible_normal(o, u);
        const Vec3 i = reflect_about(o, h);
        const float grazing = schlick_weight(glm::dot(o, h));
        return i.z > 0.0f ? Vec2(1.0f - grazing, grazing) * unshadowed(ggx, o, i) : Vec2(0.0f);
    });
    return table;
}

const std::vector<Vec2>& ggx_mean_albedo_table() {
    static const auto table = [] {
        constexpr int steps = 256;
        std::vector<Vec2> means(albedo_table_side, Vec2(0.0f));
        for (int row = 0; row < albedo_table_side; ++row) {
            for (int i = 0; i < steps; ++i) {
                const float cosine = (i + 0.5f) / steps;
                const float roughness = row / (albedo_table_side - 1.0f);
                means[row] += look_up_albedo(ggx_albedo_table().data(), cosine, roughness) *
                              (2.0f * cosine / steps);
            }
        }
        return means;
    }();
    return table;
}

const std::vector<float>& sheen_albedo_table() {
    static const auto table = integrate([](Vec3 o, float roughness, Vec2 u) {
        return pi * sheen_brdf(o, square_to_cosine_hemisphere(u), roughness);
    });
    return table;
}

std::vector<float> glass_albedo_tables(float ior) {
    std::vector<float> tables;
    for (const float eta : {ior, 1.0f / ior}) {
        const auto side = integrate([eta](Vec3 o, float roughness, Vec2 u) {
            const Ggx ggx = make_ggx(roughness);
            const Vec3 h = ggx.square_to_visible_normal(o, u);
            const float fresnel = fresnel_dielectric(glm::dot(o, h), eta);
            const Vec3 reflected = reflect_about(o, h);
            const Vec3 refracted = refract_through(o, h, eta);
            return (reflected.z > 0.0f ? fresnel * unshadowed(ggx, o, reflected) : 0.0f) +
                   (refracted.z < 0.0f ? (1.0f - fresnel) * unshadowed(ggx, o, refracted) : 0.0f);
        });
        tables.insert(tables.end(), side.begin(), side.end());
    }
    return tables;
}

}  // namespace triptych
