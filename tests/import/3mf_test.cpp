#include "tests/import/archive_3mf.h"

namespace triptych::test {
namespace {

using ThreeMf = ImportTest;

TEST_F(ThreeMf, ComponentsArePlacedAndColoured) {
    for (const bool zip64 : {false, true}) {
        const LoadedScene loaded = load("a.3mf", archive_3mf(sample_3mf_model(), "", zip64));
        EXPECT_EQ(loaded.report.triangles, 2);
        EXPECT_EQ(loaded.scene->meshes.size(), 1);
        EXPECT_EQ(std::pair(loaded.report.lower, loaded.report.upper),
                  std::pair(DVec3(7, 0, 0), DVec3(12, 3, 4)));
        const Rgba16 red(65535, 0, 0, 65535);
        EXPECT_THAT(first_mesh(loaded).colors, ElementsAre(red, red, Rgba16(0, 0, 65535, 65535)));
    }
}

TEST_F(ThreeMf, ObjectsMayLieInOtherParts) {
    const std::string root =
        R"(<model><object id="1"><component p:path="/3D/other.model" objectid="1"/></object>
        <build><item objectid="1"/></build></model>)";
    EXPECT_EQ(load("a.3mf", archive_3mf(root, sample_3mf_model())).report.upper, DVec3(2, 3, 0));
    EXPECT_THAT(refusal("a.3mf", archive_3mf(root)), HasSubstr("has no object 1"));
}

TEST_F(ThreeMf, FaultsAreNamed) {
    const auto with = [&](std::string_view from, std::string_view to) {
        return refusal("a.3mf", archive_3mf(replaced(sample_3mf_model(), from, to)));
    };
    EXPECT_THAT(with("component objectid=\"1\"", "component objectid=\"2\""), HasSubstr("cycle"));
    EXPECT_THAT(with("v3=\"2\"", "v3=\"4\""), HasSubstr("index 4 is out of range"));
    EXPECT_THAT(with("p3=\"1\"", "p3=\"2\""), HasSubstr("colour 2 is out of range"));
    EXPECT_THAT(with("+2e0", "2,5"), HasSubstr("found '2,5'"));
    EXPECT_THAT(refusal("a.3mf", replaced(archive_3mf(sample_3mf_model()), "+2e0", "+3e0")),
                HasSubstr("damaged"));
}

}  // namespace
}  // namespace triptych::test
