#include <fmt/format.h>

#include "app/window/panels/panels.h"
#include "app/window/panels/widgets.h"
#include "render/core/files.h"
#include "render/session/scene_summary.h"
#include "render/session/text.h"

namespace triptych::window {
namespace {

void draw_report(const LoadedScene& loaded) {
    for (const std::string& warning : loaded.report.warnings) remark(warning, theme::caution);
    for (const std::string& note : loaded.report.notes) remark(note);
    for (const Fact& fact : scene_facts(loaded)) value_row(fact.label, fact.value);
}

void draw_object(Viewer& viewer, uint32_t instance) {
    Document& document = *viewer.document;
    const std::string name = document.instance_name(instance);
    ImGui::PushID(static_cast<int>(instance));
    bool visible = !document.is_hidden(instance);
    if (ImGui::Checkbox("##visible", &visible)) document.set_hidden(instance, !visible);
    note_control(fmt::format("Visible: {}", instance));
    ImGui::SameLine();
    const bool selected = viewer.selection == instance;
    if (list_item(name, selected, visible ? theme::text : theme::dim))
        viewer.selection = selected ? std::nullopt : std::optional(instance);
    ImGui::PopID();
}

void draw_objects(Viewer& viewer) {
    constexpr int most_rows = 8;
    Document& document = *viewer.document;
    const auto count = static_cast<int>(document.loaded().scene->instances.size());
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0.0f, 0.0f});
    const float row = ImGui::GetFrameHeightWithSpacing();
    if (ImGui::BeginChild("objects",
                          {0.0f, row * static_cast<float>(std::min(count, most_rows))})) {
        // A pick in the picture brings its row into view.
        int& revealed = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("revealed"), -1);
        const int selected = viewer.selection ? static_cast<int>(*viewer.selection) : -1;
        const float above = row * static_cast<float>(selected) - ImGui::GetScrollY();
        if (std::exchange(revealed, selected) != selected && selected >= 0 &&
            (above < 0.0f || above + row > ImGui::GetWindowHeight()))
            ImGui::SetScrollY(row * (static_cast<float>(selected) - 0.5f * most_rows));
        ImGuiListClipper clipper;
        for (clipper.Begin(count, row); clipper.Step();)
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) draw_object(viewer, i);
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();

    ImGui::BeginDisabled(!viewer.selection);
    if (button("Isolate", 0.5f)) document.show_only(*viewer.selection);
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(!document.edited());
    if (button("Undo all changes", 0.5f)) document.revert();
    ImGui::EndDisabled();
}

bool edit_material(Material& material) {
    bool changed = false;
    if (Vec3 color(material.base_color); color_row("Base colour", color)) {
        material.base_color = {color, material.base_color.w};
        changed = true;
    }
    changed |= slider_row("Metallic", material.metallic, 0.0f, 1.0f, "%.2f");
    changed |= slider_row("Roughness", material.roughness, 0.0f, 1.0f, "%.2f");
    changed |= slider_row("Specular", material.specular, 0.0f, 1.0f, "%.2f");
    changed |= slider_row("Transmission", material.transmission, 0.0f, 1.0f, "%.2f");
    changed |= slider_row("Refraction", material.ior, 1.0f, 3.0f, "%.2f");
    changed |= slider_row("Clear coat", material.clearcoat, 0.0f, 1.0f, "%.2f");
    const float before = max_component(material.emission);
    if (float strength = before;
        slider_row("Emission", strength, 0.0f, 1000.0f, "%.2f", ImGuiSliderFlags_Logarithmic)) {
        material.emission =
            strength * (before > 0.0f ? material.emission / before : Vec3(material.base_color));
        changed = true;
    }
    return changed;
}

void draw_selection(Viewer& viewer) {
    if (!viewer.selection)
        return remark("Click an object, here or in the picture, to edit its material.");
    Document& document = *viewer.document;
    const Scene& scene = *document.loaded().scene;
    const Instance& instance = scene.instances[*viewer.selection];
    const Mesh& mesh = scene.mesh_of(instance);
    const Vec3 size = viewer.selection_bounds().extent();
    value_row(mesh.topology == Topology::triangles ? "Triangles"
              : mesh.topology == Topology::lines   ? "Lines"
                                                   : "Points",
              grouped(mesh.primitive_count()));
    value_row("Dimensions", fmt::format("{:.4g} × {:.4g} × {:.4g}", size.x, size.y, size.z));
    value_row("Material", printable(scene.material_names[instance.material]));
    if (Material material = document.scene()->materials[instance.material]; edit_material(material))
        document.set_material(instance.material, material);
}

void draw_ruler(Viewer& viewer) {
    if (switch_row("Measure a distance", viewer.measuring)) viewer.measured.clear();
    if (!viewer.measuring) return;
    if (viewer.measured.size() < 2) return remark("Click two points in the picture.");
    const DVec3 span = glm::abs(viewer.measured[1] - viewer.measured[0]);
    value_row("Distance", fmt::format("{:.5g}", glm::length(span)));
    value_row("Along X, Y, Z", fmt::format("{:.4g}, {:.4g}, {:.4g}", span.x, span.y, span.z));
}

}  // namespace

void draw_scene_tab(Viewer& viewer) {
    draw_ruler(viewer);
    if (section("Objects")) {
        draw_objects(viewer);
        draw_selection(viewer);
    }
    if (section("Load report")) draw_report(viewer.document->loaded());
}

}  // namespace triptych::window
