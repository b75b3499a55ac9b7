#include "render/session/live/render_session.h"

#include <gmock/gmock.h>

#include "kernels/core/error.h"
#include "render/session/gpu_turn.h"
#include "tests/support/process.h"

namespace triptych::test {
namespace {

/// What a test tells its backends, and learns from them.
struct Script {
    std::atomic<bool> gpu_faults{false};
    std::atomic<bool> blocked{false};
    std::atomic<int> advances{0};
    std::atomic<uint32_t> seeds_started{0};  ///< One bit for each.
};

/// Each advance() is one sample, claims to have taken a microsecond a pixel, and the picture is
/// the seed and the exposure.
class ScriptedBackend : public Backend {
public:
    ScriptedBackend(Script& script, Path path) : script_(script), path_(path) {}

    void set_scene(std::shared_ptr<const Scene>) override {}

    void restart(const Settings& settings) override {
        if (settings.environment.kind == EnvironmentKind::file) throw Error("no such map");
        script_.seeds_started |= 1u << settings.seed;
        settings_ = settings;
        statistics_ = {};
    }

    void advance(Seconds) override {
        if (path_ == Path::gpu && script_.gpu_faults) throw DeviceError("the GPU fell over");
        ++script_.advances;
        script_.blocked.wait(true);
        statistics_.samples += 1.0;
        statistics_.seconds += 1e-6 * settings_.width * settings_.height;
        statistics_.finished = statistics_.samples >= settings_.samples;
    }

    void resolve(const Display& display, PixelTarget target) override {
        std::ranges::fill(target.pixels, Rgba8(settings_.seed, display.exposure_ev, 0, 255));
    }

    FloatImage read_film() override { return {settings_.width, settings_.height}; }
    Statistics statistics() const override { return statistics_; }

private:
    Script& script_;
    Path path_;
    Settings settings_;
    Statistics statistics_;
};

class Session : public testing::Test {
protected:
    /// Plays the interface's part until the session sleeps. Returns the frames' widths.
    std::vector<uint32_t> show_until_asleep() {
        std::vector<uint32_t> widths;
        EXPECT_TRUE(eventually([&] {
            const bool asleep = session.status().asleep;
            const auto frame = session.take_frame();
            if (frame) {
                widths.push_back(frame->width);
                shown = memory.front();
            }
            if (frame || !std::exchange(lent, true)) session.lend({memory});
            return asleep && !frame && session.status().asleep;
        }));
        return widths;
    }

    void unblock() {
        script.blocked = false;
        script.blocked.notify_all();
    }

    Script script;
    std::vector<Rgba8> memory = std::vector<Rgba8>(1'000'000);
    bool lent = false;
    Rgba8 shown{0};
    RenderRequest request{std::make_shared<Scene>(),
                          {.path = Path::gpu, .width = 40, .height = 30, .samples = 5}};
    RenderSession session{
        [] {},
        {[](Path path) { return PathChoice{path}; },
         [this](Path path, Mode) { return std::make_unique<ScriptedBackend>(script, path); }}};
};

TEST_F(Session, TheLatestRequestWinsAndAskingNeverWaits) {
    script.blocked = true;
    session.request(request);
    ASSERT_TRUE(eventually([&] { return script.advances > 0; }));
    for (request.settings.seed = 1; request.settings.seed <= 20; ++request.settings.seed)
        session.request(request);
    unblock();
    show_until_asleep();
    EXPECT_EQ(script.seeds_started, 1u | 1u << 20);
    EXPECT_EQ(shown.x, 20);
}

TEST_F(Session, ANewDisplayOrAnEmptyWindowKeepsTheSamples) {
    session.request(request);
    show_until_asleep();
    ASSERT_EQ(script.advances, 5);
    RenderRequest minimised = request;
    minimised.settings.width = minimised.settings.height = 0;
    session.request(minimised);
    show_until_asleep();
    request.settings.display.exposure_ev = 3.0f;
    session.request(request);
    show_until_asleep();
    EXPECT_EQ(shown.y, 3);
    EXPECT_EQ(script.advances, 5);
}

TEST_F(Session, ASlowPathStartsSmallAndEndsAtFullSize) {
    request.settings.width = request.settings.height = 1000;
    session.request(request);
    show_until_asleep();
    request.settings.seed = 1;
    session.request(request);
    const std::vector<uint32_t> widths = show_until_asleep();
    ASSERT_FALSE(widths.empty());
    EXPECT_EQ(widths.front(), 143u) << "a seventh: the largest that takes under 25 ms";
    EXPECT_EQ(widths.back(), 1000u);
}

TEST_F(Session, AfterAGpuFaultTheCpuCarriesOn) {
    session.request(request);
    show_until_asleep();
    script.gpu_faults = true;
    request.settings.seed = 9;
    session.request(request);
    show_until_asleep();
    const SessionStatus status = session.status();
    EXPECT_EQ(status.settings.path, Path::cpu);
    EXPECT_EQ(status.fallback_reason, "the GPU fell over");
    EXPECT_TRUE(status.statistics.finished);
    EXPECT_EQ(shown.x, 9);
}

TEST_F(Session, TheCpuNeverWritesToDeviceMemoryOrPastTheEnd) {
    request.settings.path = Path::cpu;
    for (const PixelTarget target :
         {PixelTarget{memory, Memory::device}, PixelTarget{{memory.data(), 3}}}) {
        session.lend(target);
        session.request(request);
        session.capture().get();
        EXPECT_TRUE(session.recall());
    }
    EXPECT_EQ(memory.front(), Rgba8(0));
}

TEST_F(Session, ItLeavesTheGpuAloneDuringAnotherThreadsTurn) {
    session.request(request);
    show_until_asleep();
    {
        const GpuTurn turn(Path::gpu);
        request.settings.seed = 1;
        session.request(request);
        std::this_thread::sleep_for(Seconds(0.05));
        EXPECT_EQ(script.advances, 5);
    }
    show_until_asleep();
    EXPECT_EQ(shown.x, 1);
}

TEST_F(Session, AnErrorIsReportedAndTheNextRequestRecovers) {
    RenderRequest bad = request;
    bad.settings.environment.kind = EnvironmentKind::file;
    session.request(bad);
    EXPECT_THROW(session.capture().get(), Error);
    EXPECT_EQ(session.status().error, "no such map");
    session.request(request);
    EXPECT_FALSE(show_until_asleep().empty());
    EXPECT_EQ(session.status().error, "");
}

}  // namespace
}  // namespace triptych::test
