#pragma once

#include <string>
#include <vector>

namespace triptych::test {

struct SampleFormat {
    std::string name;
    std::string file_name;
    std::string (*encode)(size_t triangles);  ///< A bumpy torus, much like a scan.
};

std::vector<SampleFormat> sample_formats();

}  // namespace triptych::test
