#include "app/window/platform/gui.h"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include "app/window/panels/theme.h"
#include "app/window/platform/embedded.h"

namespace triptych::window {
namespace {

void add_font(std::string_view file) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    if (file.empty()) {
        atlas.AddFontDefault();
        return;
    }
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    atlas.AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()), 0.0f,
                               &config);
}

}  // namespace

Gui::Gui(const Window& window) {
    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    add_font(embedded::text_font);
    add_font(embedded::heading_font);
    ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
}

void Gui::begin_frame(float scale) {
    if (std::exchange(scale_, scale) != scale) theme::apply(scale);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void Gui::draw() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool Gui::unsettled() const {
    const ImGuiContext& context = *ImGui::GetCurrentContext();
    const bool tooltip_pending =
        context.HoverItemDelayId != 0 && context.HoverItemDelayTimer < 1.0f;
    const bool fading = context.DimBgRatio > 0.0f && context.DimBgRatio < 1.0f;
    return !context.InputEventsQueue.empty() || tooltip_pending || fading;
}

bool Gui::covers(Vec2 position) const {
    ImGuiWindow* hovered = nullptr;
    ImGui::FindHoveredWindowEx({position.x, position.y}, true, &hovered, nullptr);
    return (hovered != nullptr && hovered->Active) ||
           !ImGui::GetCurrentContext()->OpenPopupStack.empty();
}

bool Gui::is_typing() const {
    return ImGui::GetIO().WantTextInput;
}

}  // namespace triptych::window
