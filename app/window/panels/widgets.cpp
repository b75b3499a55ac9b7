#include "app/window/panels/widgets.h"

#include "kernels/core/color.h"

namespace triptych::window {
namespace {

using theme::scaled;

constexpr float label_width = 122.0f;

ImU32 with_alpha(ImU32 color, uint32_t alpha) {
    return (color & ~IM_COL32_A_MASK) | (alpha << IM_COL32_A_SHIFT);
}

std::string hidden_label(const char* label) {
    return std::string("##") + label;
}

float text_width(const std::string& text) {
    return ImGui::CalcTextSize(text.c_str()).x;
}

void draw_chevron(ImDrawList& draw, ImVec2 middle, bool down) {
    const float arm = scaled(4);
    const ImVec2 tip = down ? ImVec2(0.0f, arm / 2) : ImVec2(arm / 2, 0.0f);
    const ImVec2 spread = down ? ImVec2(arm, 0.0f) : ImVec2(0.0f, arm);
    const std::array points{middle - tip - spread, middle + tip, middle - tip + spread};
    draw.AddPolyline(points.data(), points.size(), theme::dim, 0, scaled(1.5f));
}

bool noted(const char* label, bool changed) {
    note_control(label);
    return changed;
}

}  // namespace

std::map<std::string, ImVec2>& control_places() {
    static std::map<std::string, ImVec2> places;
    return places;
}

void note_control(const std::string& label) {
    if (ImGui::IsItemVisible())
        control_places()[label] = (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) * 0.5f;
}

void heading(const std::string& title) {
    ImGui::Dummy({0.0f, scaled(2)});
    ImGui::PushFont(theme::heading_font(), 0.0f);
    ImGui::TextUnformatted(title.c_str());
    ImGui::PopFont();
}

bool section(const char* title, bool open_at_first) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID id = ImGui::GetID(title);
    bool open = storage.GetBool(id, open_at_first);
    ImGui::Dummy({0.0f, scaled(2)});
    const ImVec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight());
    if (noted(title, ImGui::InvisibleButton(title, size))) open = !open;
    storage.SetBool(id, open);

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetItemRectMin();
    draw.AddLine(corner, corner + ImVec2(size.x, 0.0f), theme::well);
    draw.AddText(theme::heading_font(), ImGui::GetFontSize(), corner + ImVec2(0.0f, scaled(7)),
                 theme::text, title);
    draw_chevron(draw, corner + ImVec2(size.x - scaled(12), 0.5f * size.y + scaled(3)), open);
    return open;
}

void colored_text(const std::string& text, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopStyleColor();
}

void remark(const std::string& text, ImU32 color) {
    ImGui::PushFont(nullptr, theme::small_text_size);
    ImGui::PushTextWrapPos(0.0f);
    colored_text(text, color);
    ImGui::PopTextWrapPos();
    ImGui::PopFont();
}

void tooltip(const std::string& text) {
    if (text.empty() || !ImGui::BeginItemTooltip()) return;
    ImGui::PushTextWrapPos(scaled(320));
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void value_row(const std::string& label, const std::string& value, ImU32 color) {
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, scaled(3));
    ImGui::BeginGroup();
    colored_text(label, theme::dim);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), right - text_width(value)));
    colored_text(value, color);
    ImGui::EndGroup();
    ImGui::PopStyleVar();
}

void bar_row(const std::string& label, const std::string& value, float share, ImU32 color) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetFontSize() + scaled(4));
    const float rounding = scaled(3);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(corner, corner + size, with_alpha(theme::well, 140), rounding);
    draw.AddRectFilled(corner,
                       corner + ImVec2(std::max(saturate(share) * size.x, rounding), size.y),
                       with_alpha(color, 80), rounding);
    const ImVec2 inset(scaled(7), scaled(2));
    draw.AddText(corner + inset, theme::text, label.c_str());
    draw.AddText(corner + ImVec2(size.x - inset.x - text_width(value), inset.y), theme::text,
                 value.c_str());
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, scaled(3));
    ImGui::Dummy(size);
    ImGui::PopStyleVar();
}

void progress_bar(float fraction, ImU32 color, float width) {
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, color);
    ImGui::ProgressBar(fraction, {width < 0.0f ? -FLT_MIN : width, scaled(4)}, "");
    ImGui::PopStyleColor();
}

bool button(const std::string& label, float share, bool primary) {
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float row =
        ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - ImGui::GetCursorStartPos().x;
    if (primary) {
        ImGui::PushStyleColor(ImGuiCol_Button, IM_COL32(45, 105, 190, 255));
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(58, 122, 212, 255));
    }
    const bool clicked =
        ImGui::Button(label.c_str(), {share > 0.0f ? share * (row + gap) - gap : 0.0f, 0.0f});
    if (primary) ImGui::PopStyleColor(2);
    return noted(label.c_str(), clicked);
}

bool list_item(const std::string& text, bool selected, ImU32 color) {
    // Drawn apart from the Selectable, which would take "##" in a name for markup.
    const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(scaled(2), 0.0f);
    ImGui::PushID(text.c_str());
    const bool clicked =
        ImGui::Selectable("##item", selected, ImGuiSelectableFlags_NoAutoClosePopups);
    ImGui::PopID();
    const float centred =
        0.5f * (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y - ImGui::GetFontSize());
    ImGui::GetWindowDrawList()->AddText({corner.x, centred}, color, text.c_str());
    return noted(text.c_str(), clicked);
}

void row_label(const char* label) {
    const float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    colored_text(label, theme::dim);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + scaled(label_width)));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool switch_row(const char* label, bool& on) {
    const ImVec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight() - scaled(2));
    const bool clicked = noted(label, ImGui::InvisibleButton(label, size));
    if (clicked) on = !on;

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetItemRectMin();
    draw.AddText(corner + ImVec2(0.0f, 0.5f * (size.y - ImGui::GetFontSize())),
                 ImGui::GetColorU32(ImGui::IsItemHovered() ? theme::text : theme::dim), label);
    const float radius = scaled(9);
    const ImVec2 right = corner + ImVec2(size.x - radius, 0.5f * size.y);
    const ImVec2 left = right - ImVec2(scaled(14), 0.0f);
    draw.AddRectFilled(left - ImVec2(radius, radius), right + ImVec2(radius, radius),
                       ImGui::GetColorU32(on ? theme::accent : theme::raised), radius);
    draw.AddCircleFilled(on ? right : left, radius - scaled(2.5f), ImGui::GetColorU32(theme::text));
    return clicked;
}

bool slider_row(const char* label, float& value, float lowest, float highest, const char* format,
                ImGuiSliderFlags flags) {
    row_label(label);
    return noted(label, ImGui::SliderFloat(hidden_label(label).c_str(), &value, lowest, highest,
                                           format, flags | ImGuiSliderFlags_AlwaysClamp));
}

bool count_row(const char* label, uint32_t& value, uint32_t lowest, uint32_t highest) {
    row_label(label);
    return noted(
        label, ImGui::SliderScalar(hidden_label(label).c_str(), ImGuiDataType_U32, &value, &lowest,
                                   &highest, "%u",
                                   ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp));
}

bool color_row(const char* label, Vec3& linear) {
    row_label(label);
    Vec3 shown(linear_to_srgb(linear.x), linear_to_srgb(linear.y), linear_to_srgb(linear.z));
    if (!noted(label, ImGui::ColorEdit3(hidden_label(label).c_str(), &shown.x,
                                        ImGuiColorEditFlags_DisplayHex)))
        return false;
    linear = {srgb_to_linear(shown.x), srgb_to_linear(shown.y), srgb_to_linear(shown.z)};
    return true;
}

std::optional<size_t> segmented(const std::string& name, const std::vector<Segment>& segments,
                                size_t chosen) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 whole(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight() + scaled(4));
    const ImVec2 size(whole.x / static_cast<float>(segments.size()), whole.y);
    const ImVec2 inset(scaled(2), scaled(2));
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(corner, corner + whole, theme::well, scaled(7));

    std::optional<size_t> clicked;
    for (size_t i = 0; i < segments.size(); ++i) {
        const Segment& segment = segments[i];
        const std::string id = name + ": " + segment.label;
        const ImVec2 start = corner + ImVec2(static_cast<float>(i) * size.x, 0.0f);
        ImGui::SetCursorScreenPos(start);
        if (noted(id.c_str(), ImGui::InvisibleButton(id.c_str(), size)) && segment.enabled)
            clicked = i;
        ImU32 color = ImGui::IsItemHovered() ? theme::text : theme::dim;
        if (!segment.enabled) color = with_alpha(theme::dim, 100);
        tooltip(segment.hint);
        if (i == chosen) {
            draw.AddRectFilled(start + inset, start + size - inset, theme::raised, scaled(5));
            color = segment.color;
        }
        ImGui::PushFont(i == chosen ? theme::heading_font() : nullptr, 0.0f);
        draw.AddText(start + (size - ImGui::CalcTextSize(segment.label.c_str())) * 0.5f, color,
                     segment.label.c_str());
        ImGui::PopFont();
    }
    return clicked;
}

std::optional<size_t> list_row(const char* label, const std::string& shown,
                               const std::vector<std::string>& entries) {
    row_label(label);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImVec2 arrow =
        ImGui::GetCursorScreenPos() +
        ImVec2(ImGui::GetContentRegionAvail().x - scaled(12), 0.5f * ImGui::GetFrameHeight());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(8), scaled(8)});
    const bool open =
        ImGui::BeginCombo(hidden_label(label).c_str(), shown.c_str(),
                          ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton);
    ImGui::PopStyleVar();
    draw_chevron(draw, arrow, true);
    if (!open) {
        note_control(label);
        return std::nullopt;
    }
    std::optional<size_t> clicked;
    for (size_t i = 0; i < entries.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (list_item(entries[i], entries[i] == shown)) clicked = i;
        ImGui::PopID();
    }
    if (clicked) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
    return clicked;
}

}  // namespace triptych::window
