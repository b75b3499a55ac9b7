#include "tests/window/window_test.h"

#include <fmt/format.h>

#include <fstream>

#include "kernels/core/error.h"
#include "render/image/image_file.h"

namespace triptych::test {

void WindowTest::SetUp() {
    if (!XDisplay::available()) GTEST_SKIP() << "needs Xvfb and xdotool";
    display_.emplace();
}

void WindowTest::TearDown() {
    if (!viewer_) return;
    const Outcome outcome = quit();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("triptych")));
}

void WindowTest::launch(const std::vector<std::string>& words) {
    std::filesystem::remove(file("state.json"));
    std::vector<std::string> line{triptych_program(), "--state-file", "state.json"};
    line.insert(line.end(), words.begin(), words.end());
    viewer_.emplace(line, folder_.path(),
                    std::vector<std::string>{"DISPLAY=" + display_->name(), "XDG_SESSION_TYPE=x11",
                                             "XDG_CONFIG_HOME=" + file("config").string()});
    wait_until([](const Json& now) { return now.at("picture").at("frames_shown") > 0; });
    // Without a window manager, keys go to the window under the pointer.
    input("mousemove 5 5");
}

void WindowTest::start(const std::vector<std::string>& words) {
    std::vector<std::string> line{
        "--size", fmt::format("{}x{}", width, height), "--spp", "1", "--bounces", "2"};
    line.insert(line.end(), words.begin(), words.end());
    launch(line);
}

Outcome WindowTest::quit() {
    input("mousemove 0 0 key ctrl+q");
    if (!eventually([&] { return !viewer_->running(); })) throw Error("the viewer hangs");
    Outcome outcome = viewer_->wait();
    viewer_.reset();
    return outcome;
}

Json WindowTest::state() const {
    return Json::parse(std::ifstream(file("state.json")), nullptr, false);
}

Json WindowTest::wait_until(const Condition& condition) {
    Json now;
    const bool reached = eventually([&] {
        if (!viewer_->running())
            throw Error(fmt::format("the viewer ended with status {}: {}", viewer_->wait().status,
                                    viewer_->err()));
        now = state();
        return now.is_object() && condition(now);
    });
    if (!reached) throw Error("the viewer never got there; it stands at " + now.dump());
    return now;
}

Json WindowTest::wait_for(const std::string& pointer, const Json& value) {
    const Json::json_pointer place(pointer);
    return wait_until(
        [&](const Json& now) { return now.contains(place) && now.at(place) == value; });
}

Json WindowTest::wait_for_notice(const std::string& part) {
    return wait_until(
        [&](const Json& now) { return now.at("notices").dump().find(part) != std::string::npos; });
}

Json WindowTest::settle() {
    return wait_until([](const Json& now) {
        return now.at("busy") == false && now.at("picture").at("settled") == true;
    });
}

Settings WindowTest::settings() const {
    return with_choices({}, state().at("settings").get<Choices>());
}

void WindowTest::wait_for_input() {
    // Input is handled in order, so once this key has had its effect, so has all that went before.
    for (const bool shown : {true, false}) {
        press("h");
        wait_for("/shows_keys", shown);
    }
}

Camera WindowTest::camera_after(const std::string& words) {
    const Camera before = settings().camera;
    input(words);
    wait_until([&](const Json&) { return settings().camera != before; });
    wait_for_input();
    settle();
    return settings().camera;
}

void WindowTest::click_at(int x, int y) {
    input(fmt::format("mousemove {} {} click 1", x, y));
}

void WindowTest::click(const std::string& control) {
    // A control moves while the panel above it is still filling in, or its pop-up is being placed.
    const auto place = [&](const Json& now) { return now.at("controls").value(control, Json()); };
    for (Json aim;;) {
        const Json before = wait_until([&](const Json& now) { return !place(now).is_null(); });
        if (std::exchange(aim, place(before)) == place(before)) break;
        input(fmt::format("mousemove {} {} mousemove_relative 1 0", aim[0].get<int>(),
                          aim[1].get<int>()));
        wait_until([&](const Json& now) {
            return now.at("frames_drawn") > before.at("frames_drawn").get<int>() + 1;
        });
    }
    input("click 1");
}

unsigned long WindowTest::window_id() const {
    return std::stoul(display_->xdotool("search --onlyvisible --class triptych"));
}

void WindowTest::keep_picture(const std::string& name) {
    const char* destination = std::getenv("TRIPTYCH_TEST_PICTURES");
    if (destination == nullptr) return;
    constexpr uint32_t panel_width = 360;
    const Settings shown = settings();
    write_image(std::filesystem::path(destination) / (name + ".png"),
                display_->capture(shown.width + panel_width, shown.height));
}

}  // namespace triptych::test
