#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>

#include "kernels/core/math.h"

namespace triptych::test {

/// Pearson's test that a sampler of directions follows its density, over bins on the sphere. The
/// sampler gets three uniform numbers, and may fail where the density integrates to less than 1.
testing::AssertionResult follows_density(const std::function<std::optional<Vec3>(Vec3)>& sample,
                                         const std::function<float(Vec3)>& pdf);

/// The same for counts in any bins.
testing::AssertionResult counts_match(const std::vector<double>& observed,
                                      const std::vector<double>& expected);

}  // namespace triptych::test
