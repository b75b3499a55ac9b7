#pragma once

#include <memory>

#include "render/image/image.h"
#include "tests/support/process.h"

namespace triptych::test {

/// A private Xvfb, so that no test moves the user's pointer; or, to test a real driver, the display
/// named in $TRIPTYCH_TEST_DISPLAY.
class XDisplay {
public:
    /// Whether xdotool, and a display or Xvfb, are here.
    static bool available();

    XDisplay();
    ~XDisplay();

    const std::string& name() const { return name_; }

    /// Sends real input events; `words` are separated by spaces. Returns what xdotool printed.
    std::string xdotool(const std::string& words) const;

    /// The top left corner of the screen.
    ByteImage capture(uint32_t width, uint32_t height) const;

    /// Drags files onto a window, as a file manager does (XDND), and waits until they are taken.
    void drop(unsigned long window, const std::vector<std::filesystem::path>& files) const;

    /// Tells programs that start from now on how dense the screen is.
    void set_dots_per_inch(int density) const;

private:
    struct Connection;

    std::optional<Process> server_;
    std::string name_;
    std::unique_ptr<Connection> connection_;
};

}  // namespace triptych::test
