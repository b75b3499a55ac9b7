#include "render/scene/albedo_tables.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "kernels/core/frame.h"
#include "kernels/material/fresnel.h"
#include "kernels/material/ggx.h"
#include "kernels/material/sheen.h"
#include "kernels/sampling/lattice.h"

namespace triptych {
namespace {

/// Tabulates the mean of `weight(to_eye, roughness, u)` over the unit square.
template <class Weight>
auto integrate(Weight weight) {
    using Value = decltype(weight(Vec3(), 0.0f, Vec2()));
    static constexpr FibonacciLattice lattice{233, 144};
    std::vector<Value> table(albedo_table_size);
    const auto fill = [&](int cell) {
        const int row = cell / albedo_table_side;
        const int column = cell % albedo_table_side;
        const float cosine = max_of(square(column / (albedo_table_side - 1.0f)), 1e-4f);
        const Vec3 to_eye(safe_sqrt(1.0f - square(cosine)), 0.0f, cosine);
        Value sum(0.0f);
        for (int i = 0; i < lattice.count; ++i) {
            // Crowded towards u.x = 1, where the long tail of a smooth lobe lies.
            const Vec2 even = lattice.point(i);
            const Vec2 u(1.0f - square(even.x), even.y);
            sum += weight(to_eye, row / (albedo_table_side - 1.0f), u) * (2.0f * even.x);
        }
        table[cell] = sum / static_cast<float>(lattice.count);
    };
    // Isolated, or a waiting thread could pick up a task that needs the static being initialised.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, albedo_table_size, fill); });
    return table;
}

/// The share of light, scattered by a visible facet, that no other facet blocks: G2 / G1.
float unshadowed(const Ggx& ggx, Vec3 o, Vec3 i) {
    return ggx.visibility(o, i) * std::abs(i.z) / ggx.masking(o);
}

std::vector<Vec2> integrate_ggx(float anisotropy, float cos_azimuth) {
    const Vec2 heading(cos_azimuth, safe_sqrt(1.0f - square(cos_azimuth)));
    return integrate([=](Vec3 to_eye, float roughness, Vec2 u) {
        const Vec3 o(heading * to_eye.x, to_eye.z);
        const Ggx ggx = make_ggx(roughness, anisotropy);
        const Vec3 h = ggx.square_to_visible_normal(o, u);
        const Vec3 i = reflect_about(o, h);
        const float grazing = schlick_weight(glm::dot(o, h));
        return i.z > 0.0f ? Vec2(1.0f - grazing, grazing) * unshadowed(ggx, o, i) : Vec2(0.0f);
    });
}

/// Appends the cosine-weighted mean of `albedo(direction, roughness)` for each row's roughness.
template <class Albedo>
void append_means(std::vector<Vec2>& means, Albedo albedo) {
    constexpr FibonacciLattice lattice{987, 610};
    for (int row = 0; row < albedo_table_side; ++row) {
        Vec2 sum(0.0f);
        for (int i = 0; i < lattice.count; ++i) {
            const Vec2 u = lattice.point(i);
            sum += albedo(square_to_cosine_hemisphere(u), row / (albedo_table_side - 1.0f));
        }
        means.push_back(sum / static_cast<float>(lattice.count));
    }
}

float anisotropy_of(int level) {
    return level / (anisotropy_levels - 1.0f);
}

}  // namespace

const std::vector<Vec2>& ggx_albedo_table() {
    static const auto table = integrate_ggx(0.0f, 1.0f);
    return table;
}

const std::vector<Vec2>& ggx_mean_albedo_table() {
    static const auto table = [] {
        std::vector<Vec2> means;
        append_means(means, [](Vec3 v, float roughness) {
            return look_up_albedo(ggx_albedo_table().data(), v.z, roughness);
        });
        return means;
    }();
    return table;
}

const std::vector<Vec2>& anisotropic_ggx_albedo_tables() {
    static const auto tables = [] {
        std::vector<Vec2> all;
        for (int i = 0; i < anisotropy_levels * azimuth_levels; ++i) {
            const auto one = integrate_ggx(anisotropy_of(i / azimuth_levels),
                                           square(i % azimuth_levels / (azimuth_levels - 1.0f)));
            all.insert(all.end(), one.begin(), one.end());
        }
        return all;
    }();
    return tables;
}

const std::vector<Vec2>& anisotropic_ggx_mean_albedo_table() {
    static const auto table = [] {
        std::vector<Vec2> means;
        for (int level = 0; level < anisotropy_levels; ++level) {
            append_means(means, [level](Vec3 v, float roughness) {
                return look_up_anisotropic_albedo(anisotropic_ggx_albedo_tables().data(), v,
                                                  roughness, anisotropy_of(level));
            });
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
