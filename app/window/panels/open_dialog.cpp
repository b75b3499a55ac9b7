#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "app/window/model/opening.h"
#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"
#include "render/core/files.h"
#include "scenes/builtin.h"

namespace triptych::window {

namespace fs = std::filesystem;
using theme::scaled;

void OpenDialog::enter(const fs::path& folder) {
    folder_ = (folder / "").lexically_normal();
    typed_ = folder_.string();
    entries_.clear();
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, unreadable)) {
        const std::string name = entry.path().filename().string();
        if (!name.starts_with('.')) entries_.push_back({!entry.is_directory(unreadable), name});
    }
    std::ranges::sort(entries_);
    if (folder_.has_relative_path()) entries_.insert(entries_.begin(), {false, ".."});
}

std::optional<fs::path> OpenDialog::draw_shortcuts(const Viewer& viewer) {
    std::optional<fs::path> chosen;
    colored_text("Built in", theme::dim);
    for (const std::string_view name : builtin_scene_names)
        if (list_item(std::string(name), false)) chosen = name;
    if (viewer.preferences.recent.empty()) return chosen;
    ImGui::Dummy({0.0f, scaled(6)});
    colored_text("Recent", theme::dim);
    for (const fs::path& file : viewer.preferences.recent) {
        ImGui::PushID(&file);
        if (list_item(printable(file.filename().string()), false)) chosen = file;
        tooltip(printable(file.string()));
        ImGui::PopID();
    }
    return chosen;
}

std::optional<fs::path> OpenDialog::draw_browser() {
    std::optional<fs::path> chosen;
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    if (ImGui::InputText("##path", &typed_, ImGuiInputTextFlags_EnterReturnsTrue))
        chosen = folder_ / typed_;
    if (ImGui::BeginChild(folder_.c_str())) {
        ImGuiListClipper clipper;
        for (clipper.Begin(static_cast<int>(entries_.size())); clipper.Step();) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
                const auto& [is_file, name] = entries_[i];
                if (list_item(printable(name) + (is_file ? "" : "/"), false,
                              is_file ? theme::text : theme::accent))
                    chosen = folder_ / name;
            }
        }
    }
    ImGui::EndChild();
    std::error_code unreadable;
    if (!chosen || !fs::is_directory(*chosen, unreadable)) return chosen;
    enter(*chosen);
    return std::nullopt;
}

void OpenDialog::draw(Viewer& viewer) {
    constexpr const char* name = "Open";
    if (viewer.shows_open_dialog && !ImGui::IsPopupOpen(name)) {
        std::error_code vanished;
        enter(folder_.empty() ? fs::current_path(vanished) : folder_);
        ImGui::OpenPopup(name);
    }
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(window * 0.5f, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize(
        {std::min(scaled(760), 0.95f * window.x), std::min(scaled(500), 0.95f * window.y)});
    if (!ImGui::BeginPopupModal(name, nullptr,
                                ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove))
        return;

    heading("Open a model, an environment map or a saved view");
    ImGui::Separator();
    const float height = -ImGui::GetFrameHeightWithSpacing();
    ImGui::BeginChild("shortcuts", {scaled(200), height});
    std::optional<fs::path> chosen = draw_shortcuts(viewer);
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("browser", {0.0f, height});
    if (const auto file = draw_browser()) chosen = file;
    ImGui::EndChild();

    if (chosen) open_file(viewer, *chosen);
    if (button("Close") || chosen) viewer.shows_open_dialog = false;
    if (!viewer.shows_open_dialog) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace triptych::window
