#pragma once

#include <functional>

#include "render/import/common/context.h"

namespace triptych {

/// Runs `work` in a copy of this process that may allocate `memory_bytes` more, and returns its
/// result. A crash there becomes an Error here, as does an exception; cancelling ends it at once.
/// The copy has one thread, so `work` must not use locks or threads of this process.
std::string run_in_child_process(const std::function<std::string()>& work, size_t memory_bytes,
                                 const ImportContext& context);

}  // namespace triptych
