#pragma once

#include "render/import/common/classic_material.h"

struct aiScene;

namespace triptych {

/// The scene must outlive the result, whose maps may point at its embedded textures.
std::vector<ClassicMaterial> materials_of(const aiScene& scene, ImportContext& context);

}  // namespace triptych
