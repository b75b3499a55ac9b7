#include "app/window/panels/theme.h"

#include <implot.h>

namespace triptych::window::theme {
namespace {

void set_colors(ImGuiStyle& style) {
    const auto set = [&](ImU32 color, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImColor(color);
    };
    set(text, {ImGuiCol_Text});
    set(dim, {ImGuiCol_TextDisabled});
    set(background, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    set(well, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_TableBorderLight});
    set(IM_COL32(50, 54, 64, 255),
        {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_Border});
    set(raised, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_Header,
                 ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrab});
    set(accent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_NavCursor});
    set(IM_COL32(96, 165, 250, 110), {ImGuiCol_SliderGrab, ImGuiCol_TextSelectedBg});
    set(IM_COL32(96, 165, 250, 170), {ImGuiCol_SliderGrabActive});
    set(IM_COL32(0, 0, 0, 0), {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
    set(IM_COL32(0, 0, 0, 130), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void apply(float scale) {
    ImGuiStyle style;
    style.WindowPadding = {16, 14};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 6};
    style.CellPadding = {4, 2};
    style.WindowRounding = 8;
    style.PopupRounding = style.ChildRounding = 6;
    style.FrameRounding = 5;
    style.GrabRounding = 3;
    style.GrabMinSize = 8;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 10;
    style.DisabledAlpha = 0.4f;
    style.HoverFlagsForTooltipMouse =
        ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_AllowWhenDisabled;
    style.ScaleAllSizes(scale);
    style.FontSizeBase = text_size;
    style.FontScaleDpi = scale;
    set_colors(style);
    ImGui::GetStyle() = style;

    ImPlotStyle& plot = ImPlot::GetStyle();
    plot.PlotPadding = {0, 4 * scale};
    plot.PlotBorderSize = 0;
    plot.LineWeight = 1.5f * scale;
    plot.Colors[ImPlotCol_FrameBg] = {0, 0, 0, 0};
    plot.Colors[ImPlotCol_PlotBg] = ImColor(33, 36, 43);
    plot.Colors[ImPlotCol_AxisText] = ImColor(dim);
    plot.Colors[ImPlotCol_AxisGrid] = ImColor(raised);
}

}  // namespace triptych::window::theme
