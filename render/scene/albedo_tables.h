#pragma once

#include <vector>

#include "kernels/material/albedo_table.h"

// Integrals of the lobes in kernels/material, laid out as AlbedoTables describes. The tables that
// depend on nothing are made on first use.

namespace triptych {

const std::vector<Vec2>& ggx_albedo_table();
const std::vector<Vec2>& ggx_mean_albedo_table();
const std::vector<Vec2>& anisotropic_ggx_albedo_tables();
const std::vector<Vec2>& anisotropic_ggx_mean_albedo_table();
const std::vector<float>& sheen_albedo_table();

/// Two tables: from outside, then from inside.
std::vector<float> glass_albedo_tables(float ior);

}  // namespace triptych
