#pragma once

#include <vector>

namespace triptych {

/// Kernels read tables through views. A table's view(place) is written once for both processors:
/// `place` takes a vector and returns where kernels will find it. This one leaves it on the host;
/// cuda::Arena copies it to the device.
struct InPlace {
    template <class T>
    const T* operator()(const std::vector<T>& table) const {
        return table.empty() ? nullptr : table.data();
    }
};

}  // namespace triptych
