#pragma once

#include <assimp/scene.h>

#include "render/import/common/context.h"

namespace triptych {

/// The context's file as Assimp reads it: valid, in triangles, lines and points, and with normals.
/// Assimp crashes on some damaged files, and allocates whatever a header claims, so it runs in a
/// child process and its scene comes back in its own binary format.
std::shared_ptr<const aiScene> parse_with_assimp(size_t file_bytes, ImportContext& context);

}  // namespace triptych
