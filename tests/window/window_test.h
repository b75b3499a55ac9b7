#pragma once

#include <gmock/gmock.h>

#include "render/session/json.h"
#include "render/session/settings/fields.h"
#include "tests/window/x_display.h"

namespace triptych::test {

/// A square of side 2 in the plane z = 0, as the text of an OBJ file.
inline constexpr const char* square_obj = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";

/// Runs the real viewer in a folder of its own, drives it with real input events, and follows it
/// through its state file. Whatever waits throws if the viewer ends or never gets there.
class WindowTest : public testing::Test {
protected:
    using Condition = std::function<bool(const Json& state)>;

    static constexpr uint32_t width = 320;
    static constexpr uint32_t height = 800;

    void SetUp() override;

    /// The viewer must close cleanly and have printed nothing.
    void TearDown() override;

    /// Starts with a small, quick picture unless `words` say otherwise, and waits for a frame.
    void start(const std::vector<std::string>& words);
    void launch(const std::vector<std::string>& words);
    Outcome quit();

    Json state() const;
    Json wait_until(const Condition& condition);
    Json wait_for(const std::string& pointer, const Json& value);
    Json wait_for_notice(const std::string& part);

    /// Until all the input sent so far has been handled.
    void wait_for_input();

    /// Until nothing is loading, rendering or saving.
    Json settle();

    /// Sends input, and returns the camera once that has changed it.
    Camera camera_after(const std::string& input);
    Settings settings() const;

    void input(const std::string& words) { display_->xdotool(words); }
    void press(const std::string& keys) { input("key " + keys); }
    void click_at(int x, int y);
    void click(const std::string& control);
    void drop(const std::filesystem::path& file) { display_->drop(window_id(), {file}); }
    unsigned long window_id() const;

    /// Saves the window into $TRIPTYCH_TEST_PICTURES, if that names a folder, to be looked at.
    void keep_picture(const std::string& name);

    std::filesystem::path file(const std::string& name) const { return folder_.path() / name; }
    TemporaryFolder& folder() { return folder_; }
    XDisplay& display() { return *display_; }
    Process& viewer() { return *viewer_; }

private:
    TemporaryFolder folder_;
    std::optional<XDisplay> display_;
    std::optional<Process> viewer_;
};

}  // namespace triptych::test
