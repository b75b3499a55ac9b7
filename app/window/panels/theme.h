#pragma once

#include <imgui.h>

#include "render/backend/settings.h"

namespace triptych::window::theme {

inline constexpr ImU32 text = IM_COL32(228, 231, 237, 255);
inline constexpr ImU32 dim = IM_COL32(146, 153, 166, 255);
inline constexpr ImU32 background = IM_COL32(26, 28, 33, 255);
inline constexpr ImU32 well = IM_COL32(40, 43, 51, 255);
inline constexpr ImU32 raised = IM_COL32(58, 63, 74, 255);
inline constexpr ImU32 accent = IM_COL32(96, 165, 250, 255);
inline constexpr ImU32 good = IM_COL32(110, 214, 140, 255);
inline constexpr ImU32 caution = IM_COL32(245, 190, 90, 255);
inline constexpr ImU32 bad = IM_COL32(250, 125, 120, 255);

// Sizes before scaling.
inline constexpr float panel_width = 360.0f;
inline constexpr float text_size = 18.0f;
inline constexpr float small_text_size = 16.0f;

/// Each path keeps its colour wherever it appears.
inline ImU32 path_color(Path path) {
    return path == Path::gpu ? good : path == Path::reference ? caution : accent;
}

inline float scaled(float size) {
    return size * ImGui::GetStyle().FontScaleDpi;
}

inline ImFont* heading_font() {
    return ImGui::GetIO().Fonts->Fonts[1];
}

void apply(float scale);

}  // namespace triptych::window::theme
