#include "kernels/denoise/live_filter.h"

#include "kernels/cuda/for_each.cuh"

namespace triptych {
namespace {

using filter::Light;
using filter::Spot;
using History = LiveFilter::History;
using Look = LiveFilter::Look;

/// More would be smoother, but would make highlights trail further behind the camera.
constexpr float max_history_samples = 24.0f;

/// Runs body(x, y, index) in tiles, so that neighbours share cache lines in both directions.
template <class Body>
__global__ void for_pixels_kernel(int width, int height, Body body) {
    const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (x < width && y < height) body(x, y, static_cast<size_t>(y) * width + x);
}

template <class Body>
void for_pixels(const FilmView& film, cudaStream_t stream, Body body) {
    const dim3 block(32, 8);
    const dim3 grid(divide_rounding_up(film.width, block.x),
                    divide_rounding_up(film.height, block.y));
    for_pixels_kernel<<<grid, block, 0, stream>>>(film.width, film.height, body);
    cuda::check_launch();
}

struct Sighting {
    Spot spot;
    Look look;
};

__device__ Sighting sight(const TraceContext& context, const Ray& ray, const Hit& hit) {
    if (!hit.found()) {
        const Vec3 sky =
            context.transparent
                ? Vec3(0.0f)
                : environment_towards(context.lights.environment, ray.direction).radiance;
        return {{}, {.albedo = Vec3(0.0f), .glow = sky}};
    }
    const Surface surface = surface_at(triangle_in(context.scene, hit.triangle), hit.barycentrics);
    const MaterialView& material = context.scene.materials[surface.triangle.instance->material];
    const PointLookup lookup{context.scene.textures.data(), surface.paint};
    const bool front = glm::dot(surface.geometric_normal, ray.direction) < 0.0f;
    const Vec3 base = base_color_at(material, surface.paint, lookup);
    return {Spot::at(surface.corners.at(hit.barycentrics),
                     front ? surface.smooth_normal : -surface.smooth_normal),
            {.albedo = base, .glow = material.unlit ? base : emission_at(material, front, lookup)}};
}

/// The light that an earlier picture gathered at the same point of the scene, if it saw it.
__device__ History reproject(const CameraView& camera, const Spot* spots, const History* history,
                             const Spot& spot) {
    const Vec3 offset = spot.position - camera.eye;
    const float depth = camera.orthographic ? 1.0f : glm::dot(offset, camera.forward);
    if (!spot.exists() || depth <= 0.0f) return {};
    const Vec2 across = Vec2(glm::dot(offset, camera.right), -glm::dot(offset, camera.up)) /
                        (camera.half_extent * depth);
    const Vec2 film = (0.5f * across + 0.5f) * Vec2(camera.width, camera.height) - 0.5f;
    const Vec2 corner = glm::floor(film);

    History sum{};
    float total = 0.0f;
    for (int i = 0; i < 4; ++i) {
        const Vec2 pixel = corner + Vec2(i % 2, i / 2);
        if (!(pixel.x >= 0 && pixel.x < camera.width && pixel.y >= 0 && pixel.y < camera.height))
            continue;
        const size_t index =
            static_cast<size_t>(pixel.y) * camera.width + static_cast<size_t>(pixel.x);
        const Vec2 nearness = 1.0f - glm::abs(film - pixel);
        const float weight = nearness.x * nearness.y *
                             filter::same_surface(spot.position, spot.normal(), spots[index]);
        const History old = history[index];
        sum = {sum.light + weight * old.light, sum.samples + weight * old.samples};
        total += weight;
    }
    return total > 0.05f
               ? History{sum.light / total, min_of(sum.samples / total, max_history_samples)}
               : History{};
}

}  // namespace

void LiveFilter::restart(const GpuTraceJob& job, bool continues, cudaStream_t stream) {
    // A picture that was never shown leaves the one before it as the history.
    if (was_filtered_) std::swap(current_, previous_);
    has_history_ = continues && (was_filtered_ || has_history_);
    was_filtered_ = false;
    current_.camera = job.context.camera;

    const size_t pixels = size_t{job.film.width} * job.film.height;
    current_.spots.reserve(pixels);
    current_.history.reserve(pixels);
    looks_.reserve(pixels);
    for (auto& lights : lights_) lights.reserve(pixels);
    filtered_.reserve(pixels);
    cuda::fill_bytes(current_.spots.data(), pixels, 0, stream);
    cuda::fill_bytes(looks_.data(), pixels, 0, stream);
}

void LiveFilter::observe(const GpuTraceJob& job, const PathBatch& batch, const Ray* rays,
                         const Hit* hits, cudaStream_t stream) {
    cuda::for_each(
        batch.pixel_count, stream,
        [=, spots = current_.spots.data(), looks = looks_.data()] __device__(uint32_t i) {
            const glm::uvec2 pixel =
                pixel_in_trace_order(batch.first_pixel + i, job.film.width, job.film.height);
            const size_t index = size_t{pixel.y} * job.film.width + pixel.x;
            Look mean = looks[index];
            for (uint32_t sample = 0; sample < batch.sample_count; ++sample) {
                const uint32_t slot = i * batch.sample_count + sample;
                const Sighting seen = sight(job.context, rays[slot], hits[slot]);
                const float share = 1.0f / static_cast<float>(batch.samples_before + sample + 1);
                mean.albedo = glm::mix(mean.albedo, seen.look.albedo, share);
                mean.glow = glm::mix(mean.glow, seen.look.glow, share);
                if (seen.spot.exists() && !spots[index].exists()) spots[index] = seen.spot;
            }
            looks[index] = mean;
        });
}

FilmView LiveFilter::filter(const GpuTraceJob& job, uint32_t samples, cudaStream_t stream) {
    const FilmView raw = job.film;
    const Spot* spots = current_.spots.data();
    const Look* looks = looks_.data();
    Light* source = lights_[0].data();
    Light* target = lights_[1].data();
    const auto pass_over = [&](const Light* lights) {
        return filter::Pass{spots, lights, static_cast<int>(raw.width),
                            static_cast<int>(raw.height)};
    };

    for_pixels(
        raw, stream,
        [=, kept = current_.history.data(), camera = previous_.camera,
         old_spots = previous_.spots.data(),
         old = has_history_ ? previous_.history.data() : nullptr] __device__(int, int, size_t i) {
            const Vec3 fresh = max_of(Vec3(raw.pixels[i]) - looks[i].glow, Vec3(0.0f)) /
                               filter::modulation(looks[i].albedo);
            const History before = old ? reproject(camera, old_spots, old, spots[i]) : History{};
            const float total = before.samples + static_cast<float>(samples);
            kept[i] = {glm::mix(fresh, before.light, before.samples / total), total};
            target[i] = {kept[i].light};
        });
    for_pixels(raw, stream, [=, pass = pass_over(target)] __device__(int x, int y, size_t i) {
        source[i] = pass.with_variance(x, y);
    });
    for (int level = 0; level < filter::smoothing_passes; ++level, std::swap(source, target)) {
        for_pixels(raw, stream, [=, pass = pass_over(source)] __device__(int x, int y, size_t i) {
            target[i] = pass.smoothed(x, y, level);
        });
    }

    FilmView film = raw;
    film.pixels = filtered_.data();
    for_pixels(raw, stream, [=] __device__(int, int, size_t i) {
        film.pixels[i] = {source[i].value * filter::modulation(looks[i].albedo) + looks[i].glow,
                          raw.pixels[i].w};
    });
    was_filtered_ = true;
    return film;
}

size_t LiveFilter::bytes() const {
    size_t total = looks_.bytes() + 2 * lights_[0].bytes() + filtered_.bytes();
    for (const Picture* picture : {&current_, &previous_})
        total += picture->spots.bytes() + picture->history.bytes();
    return total;
}

}  // namespace triptych
