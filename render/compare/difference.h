#pragma once

#include <string>

#include "render/image/image.h"

namespace triptych {

/// How picture A differs from picture B, over linear red, green and blue.
struct Difference {
    double rmse = 0.0;
    double relative_rmse = 0.0;  ///< Over the pictures' mean magnitude.
    double mean_absolute = 0.0;
    double largest = 0.0;
    double bias = 0.0;             ///< Mean of A - B, over the mean magnitude.
    double bias_noise = 0.0;       ///< The standard error of `bias`.
    double differing_share = 0.0;  ///< Of the picture's tiles: those that noise does not explain.
    bool agrees = true;            ///< Whether the two could be renders of the same thing.
};

/// Noise is estimated from the pictures themselves, so either may have any number of samples.
/// Throws Error if their sizes differ.
Difference measure_difference(const FloatImage& a, const FloatImage& b);

/// One sentence that says whether the pictures agree, and how closely.
std::string verdict(const Difference& difference);

/// |A - B| for each pixel and channel.
FloatImage absolute_difference(const FloatImage& a, const FloatImage& b);

/// Each pixel's error relative to its brightness: black for none, through purple and orange to
/// pale yellow for 100%.
ByteImage error_map(const FloatImage& a, const FloatImage& b);

}  // namespace triptych
