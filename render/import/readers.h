#pragma once

#include "render/import/common/context.h"
#include "render/scene/model.h"

// `bytes` is the whole file, followed by the padding of Bytes. Failures throw the cause alone.
namespace triptych {

Model read_gltf(std::string_view bytes, ImportContext& context);
Model read_obj(std::string_view bytes, ImportContext& context);
Model read_ply(std::string_view bytes, ImportContext& context);
Model read_stl(std::string_view bytes, ImportContext& context);
Model read_3mf(std::string_view bytes, ImportContext& context);
Model read_with_assimp(std::string_view bytes, ImportContext& context);

bool looks_like_stl(std::string_view bytes);
bool assimp_reads(const std::string& extension);

}  // namespace triptych
