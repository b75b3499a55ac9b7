#pragma once

#include "render/import/common/context.h"

namespace triptych::gltf {

bool is_data_uri(std::string_view uri);

/// Throws Error for damaged base64.
Bytes decode_data_uri(std::string_view uri);

/// Percent-decoded once, else as written.
AssetName asset_named_by(std::string_view uri, const ImportContext& context);

}  // namespace triptych::gltf
