#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "kernels/core/math.h"

namespace triptych {

using Json = nlohmann::ordered_json;

/// Indented ASCII. Names from files need not be UTF-8; bytes that are not get replaced.
inline std::string json_text(const Json& json) {
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

inline Json json_array(DVec3 v) {
    return Json::array({v.x, v.y, v.z});
}

}  // namespace triptych
