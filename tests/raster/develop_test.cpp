#include "render/backend/host_develop.h"
#include "tests/raster/raster_test.h"

namespace triptych::test {
namespace {

TEST(HostDevelop, MatchesTheDeveloperButForRounding) {
    Random random(1);
    std::vector<Vec4> values(20'001);
    for (Vec4& value : values) value = Vec4(glm::exp2(random.point(8.0f) - 5.0f), 1.0f);
    values[0] = {0.0f, -1.0f, infinity, 1.0f};
    for (const ToneMap curve : {ToneMap::neutral, ToneMap::agx, ToneMap::aces, ToneMap::linear}) {
        const Developer developer{.curve = curve, .gain = 1.5f};
        std::vector<Rgba8> pixels(values.size());
        develop(developer, values, pixels.data());
        size_t differing = 0;
        for (size_t i = 0; i < values.size(); ++i) {
            differing += pixels[i] != developer(values[i]);
            ASSERT_LE(max_component(glm::abs(Vec3(pixels[i]) - Vec3(developer(values[i])))), 1.0f);
        }
        EXPECT_LT(differing, values.size() / 1000);
    }
}

}  // namespace
}  // namespace triptych::test
