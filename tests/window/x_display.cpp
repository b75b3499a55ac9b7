#include "tests/window/x_display.h"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "kernels/core/error.h"

namespace triptych::test {
namespace {

constexpr const char* display_variable = "TRIPTYCH_TEST_DISPLAY";

bool installed(const std::string& program) {
    return Process({"sh", "-c", "command -v " + program}, ".").wait().status == 0;
}

}  // namespace

struct XDisplay::Connection {
    explicit Connection(const std::string& name) : display(XOpenDisplay(name.c_str())) {
        if (display == nullptr) throw Error("cannot open the display " + name);
    }
    ~Connection() { XCloseDisplay(display); }

    Atom atom(const char* name) const { return XInternAtom(display, name, False); }

    void set_property(Window window, Atom property, Atom type, const std::string& text) const {
        XChangeProperty(display, window, property, type, 8, PropModeReplace,
                        reinterpret_cast<const unsigned char*>(text.data()),
                        static_cast<int>(text.size()));
        XSync(display, False);
    }

    void send(Window window, const char* type, std::array<unsigned long, 5> data) const {
        XEvent event{
            .xclient = {
                .type = ClientMessage, .window = window, .message_type = atom(type), .format = 32}};
        std::ranges::copy(data, event.xclient.data.l);
        XSendEvent(display, window, False, NoEventMask, &event);
    }

    Display* display;
};

bool XDisplay::available() {
    return installed("xdotool") && (std::getenv(display_variable) != nullptr || installed("Xvfb"));
}

XDisplay::XDisplay() {
    if (const char* given = std::getenv(display_variable)) {
        name_ = given;
    } else {
        server_.emplace(std::vector<std::string>{"Xvfb", "-displayfd", "1", "-screen", "0",
                                                 "1600x1000x24", "-nolisten", "tcp", "-noreset"},
                        ".");
        eventually([&] { return server_->out().ends_with('\n') || !server_->running(); });
        if (!server_->running()) throw Error("Xvfb failed: " + server_->err());
        name_ = ":" + std::to_string(std::stoi(server_->out()));
    }
    connection_ = std::make_unique<Connection>(name_);
    set_dots_per_inch(96);
}

XDisplay::~XDisplay() {
    connection_.reset();
    if (!server_) return;
    server_->send(SIGTERM);  // So that it removes its lock and socket.
    eventually([&] { return !server_->running(); });
}

std::string XDisplay::xdotool(const std::string& words) const {
    std::vector<std::string> line{"xdotool"};
    std::istringstream stream(words);
    for (std::string word; stream >> word;) line.push_back(word);
    const Outcome outcome = Process(line, ".", {"DISPLAY=" + name_}).wait();
    if (outcome.status != 0) throw Error("xdotool " + words + ": " + outcome.err);
    return outcome.out;
}

ByteImage XDisplay::capture(uint32_t width, uint32_t height) const {
    Display* display = connection_->display;
    XImage* image =
        XGetImage(display, DefaultRootWindow(display), 0, 0, width, height, AllPlanes, ZPixmap);
    ByteImage picture(width, height);
    for (uint32_t y = 0; y < height; ++y) {
        for (uint32_t x = 0; x < width; ++x) {
            const unsigned long pixel = XGetPixel(image, x, y);
            picture.at(x, y) = Rgba8(pixel >> 16, pixel >> 8, pixel, 255);
        }
    }
    XDestroyImage(image);
    return picture;
}

void XDisplay::drop(unsigned long window, const std::vector<std::filesystem::path>& files) const {
    constexpr unsigned long protocol_version = 5;
    const Connection& x = *connection_;
    const Window source =
        XCreateSimpleWindow(x.display, DefaultRootWindow(x.display), 0, 0, 1, 1, 0, 0, 0);
    std::string uris;
    for (const std::filesystem::path& file : files) uris += "file://" + file.string() + "\r\n";
    const Atom uri_list = x.atom("text/uri-list");
    XSetSelectionOwner(x.display, x.atom("XdndSelection"), source, CurrentTime);
    x.send(window, "XdndEnter", {source, protocol_version << 24, uri_list});
    x.send(window, "XdndPosition",
           {source, 0, (20 << 16) | 20, CurrentTime, x.atom("XdndActionCopy")});
    x.send(window, "XdndDrop", {source, 0, CurrentTime});

    const auto taken = [&] {
        while (XPending(x.display) > 0) {
            XEvent event;
            XNextEvent(x.display, &event);
            if (event.type == ClientMessage && event.xclient.message_type == x.atom("XdndFinished"))
                return true;
            if (event.type != SelectionRequest) continue;
            const XSelectionRequestEvent& asked = event.xselectionrequest;
            x.set_property(asked.requestor, asked.property, uri_list, uris);
            XEvent reply{.xselection = {.type = SelectionNotify,
                                        .requestor = asked.requestor,
                                        .selection = asked.selection,
                                        .target = asked.target,
                                        .property = asked.property}};
            XSendEvent(x.display, asked.requestor, False, NoEventMask, &reply);
        }
        return false;
    };
    if (!eventually(taken)) throw Error("the window did not take " + uris);
    XDestroyWindow(x.display, source);
}

void XDisplay::set_dots_per_inch(int density) const {
    connection_->set_property(DefaultRootWindow(connection_->display), XA_RESOURCE_MANAGER,
                              XA_STRING, "Xft.dpi: " + std::to_string(density) + "\n");
}

}  // namespace triptych::test
