#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "render/scene/scene.h"

namespace triptych {

/// The first is the default. "stress" also takes a size: "stress:N" has about N unique triangles
/// and "stress:NxM" draws them M times. Both numbers accept the suffixes k and M.
inline constexpr std::array<std::string_view, 3> builtin_scene_names{"showcase", "cornell",
                                                                     "stress"};

/// Nothing if `name` is not a built-in scene. Throws Error for a size that is out of range.
std::optional<Scene> make_builtin_scene(std::string_view name);

}  // namespace triptych
