#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/window/panels/theme.h"
#include "render/session/settings/names.h"

// The panel's vocabulary. A row has its label on the left and its control or value on the right.
// Controls return whether the user changed them. No text is ever taken as a format.

namespace triptych::window {

/// The middle of each control drawn since this was last cleared, by label, for the state file.
std::map<std::string, ImVec2>& control_places();
void note_control(const std::string& label);

void heading(const std::string& title);

/// A heading that folds. Returns whether its contents are to be drawn.
bool section(const char* title, bool open_at_first = true);

void colored_text(const std::string& text, ImU32 color);

/// Small, wrapped text.
void remark(const std::string& text, ImU32 color = theme::dim);

/// For the last item.
void tooltip(const std::string& text);

void value_row(const std::string& label, const std::string& value, ImU32 color = theme::text);

/// A value over a bar that fills `share` of the row.
void bar_row(const std::string& label, const std::string& value, float share, ImU32 color);

void progress_bar(float fraction, ImU32 color, float width = -1.0f);

/// `share` is of the row's width; zero fits the label.
bool button(const std::string& label, float share = 0.0f, bool primary = false);

/// A line of a list, whose text may come from a file.
bool list_item(const std::string& text, bool selected, ImU32 color = theme::text);

/// Starts a row, and makes the next control fill the rest of it.
void row_label(const char* label);

bool switch_row(const char* label, bool& on);
bool slider_row(const char* label, float& value, float lowest, float highest, const char* format,
                ImGuiSliderFlags flags = 0);

/// On a logarithmic scale.
bool count_row(const char* label, uint32_t& value, uint32_t lowest, uint32_t highest);

/// Shows the colour in sRGB, as people know it.
bool color_row(const char* label, Vec3& linear);

struct Segment {
    std::string label;
    ImU32 color = theme::text;  ///< When chosen.
    std::string hint;
    bool enabled = true;
};

/// A row of buttons of which one is down. Returns the one clicked.
std::optional<size_t> segmented(const std::string& name, const std::vector<Segment>& segments,
                                size_t chosen);

/// A drop-down list. Returns the entry clicked.
std::optional<size_t> list_row(const char* label, const std::string& shown,
                               const std::vector<std::string>& entries);

/// A drop-down list of the values for which `offered` holds.
template <class Enum, class Offered = bool (*)(Enum)>
bool choice_row(const char* label, Enum& value, Offered offered = [](Enum) { return true; }) {
    std::vector<Enum> values;
    std::vector<std::string> labels;
    for (const Named<Enum>& entry : names_of<Enum>) {
        if (!offered(entry.value)) continue;
        values.push_back(entry.value);
        labels.emplace_back(entry.label);
    }
    const std::optional<size_t> clicked = list_row(label, named(value).label, labels);
    if (clicked) value = values[*clicked];
    return clicked.has_value();
}

}  // namespace triptych::window
