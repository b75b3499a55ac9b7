#include <algorithm>

#include "app/window/controls/shortcuts.h"
#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"

namespace triptych::window {
namespace {

using theme::scaled;

constexpr ImGuiWindowFlags floating = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                      ImGuiWindowFlags_AlwaysAutoResize |
                                      ImGuiWindowFlags_NoFocusOnAppearing;

/// Quick tasks come and go unseen.
bool is_shown(const Tasks::Task& task) {
    return !task.label.empty() && !task.cancelled && task.age.elapsed() > Seconds(0.15);
}

void draw_task(Tasks::Task& task) {
    ImGui::PushID(&task);
    ImGui::BeginGroup();
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, scaled(3));
    colored_text(task.label, theme::text);
    ImGui::SameLine();
    colored_text(task.progress.stage(), theme::dim);
    progress_bar(task.progress.fraction(), theme::accent, scaled(280));
    ImGui::PopStyleVar();
    ImGui::EndGroup();
    ImGui::SameLine();
    if (button("Cancel")) task.cancel();
    ImGui::PopID();
}

void draw_messages(Viewer& viewer) {
    std::list<Tasks::Task>& tasks = viewer.tasks.all();
    if (viewer.notices.shown().empty() && std::ranges::none_of(tasks, is_shown)) return;
    ImGui::SetNextWindowPos({scaled(16), viewer.picture_size.y - scaled(16)}, ImGuiCond_Always,
                            {0.0f, 1.0f});
    ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding, scaled(10));
    ImGui::Begin("Messages", nullptr, floating);
    ImGui::PopStyleVar();
    ImGui::PushTextWrapPos(
        std::clamp(viewer.picture_size.x - scaled(48), scaled(160), scaled(640)));
    for (const Notice& notice : viewer.notices.shown())
        colored_text(notice.text, notice.is_error ? theme::bad : theme::text);
    ImGui::PopTextWrapPos();
    for (Tasks::Task& task : tasks)
        if (is_shown(task)) draw_task(task);
    ImGui::End();
}

void draw_key_group(const ShortcutGroup& group) {
    heading(group.title);
    for (const Shortcut& shortcut : group.shortcuts) {
        if (shortcut.keys == nullptr) continue;
        const float start = ImGui::GetCursorPosX();
        colored_text(shortcut.keys, theme::accent);
        ImGui::SameLine();
        ImGui::SetCursorPosX(start + scaled(150));
        colored_text(shortcut.meaning, theme::text);
    }
}

void draw_keys(const Viewer& viewer) {
    ImGui::SetNextWindowPos(ImVec2(viewer.picture_size.x, viewer.picture_size.y) * 0.5f,
                            ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(24), scaled(18)});
    ImGui::Begin("Keys", nullptr, floating);
    ImGui::PopStyleVar();
    const std::span<const ShortcutGroup> groups = shortcut_groups();
    ImGui::BeginGroup();
    draw_key_group(groups.front());
    ImGui::EndGroup();
    if (viewer.picture_size.x > scaled(900)) ImGui::SameLine(0.0f, scaled(32));
    ImGui::BeginGroup();
    std::ranges::for_each(groups.subspan(1), draw_key_group);
    ImGui::EndGroup();
    ImGui::End();
}

}  // namespace

void draw_overlays(Viewer& viewer) {
    draw_messages(viewer);
    if (viewer.shows_keys) draw_keys(viewer);
}

}  // namespace triptych::window
