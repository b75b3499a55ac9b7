#pragma once

#include <assimp/scene.h>

#include "render/import/common/classic_material.h"

namespace triptych {

/// The scene must outlive the result, whose maps may point at its embedded textures.
std::vector<ClassicMaterial> materials_of(const aiScene& scene, ImportContext& context);

}  // namespace triptych
