#pragma once

#include "render/import/common/context.h"
#include "render/scene/model.h"

// `bytes` is the whole file, followed by the padding of Bytes. Failures throw the cause alone.
namespace triptych {

Model read_gltf(std::string_view bytes, ImportContext& context);

}  // namespace triptych
