#include "kernels/bvh/gpu/device_bvh.h"

#include <cub/device/device_scan.cuh>

#include "kernels/bvh/build/builder.h"
#include "kernels/bvh/gpu/cluster_leaves.h"
#include "kernels/cuda/for_each.cuh"

namespace triptych::bvh {

/// See builder.h. Not in an unnamed namespace, because kernels are named after it.
struct GpuProcessor {
    cuda::Arena& kept;
    cuda::Arena& temporary;
    cudaStream_t stream;

    template <class T>
    T* keep(size_t count) {
        return kept.allocate<T>(count);
    }

    template <class T>
    T* scratch(size_t count) {
        return temporary.allocate<T>(count);
    }

    void release_scratch() {
        cuda::check(cudaStreamSynchronize(stream));
        temporary.reuse();
    }

    template <class T>
    const T* copy_in(const std::vector<T>& values) {
        return temporary(values);
    }

    template <class T>
    T read(const T* value) const {
        return cuda::read_back(value, stream);
    }

    template <class Body>
    void for_each(uint32_t count, const Body& body) const {
        cuda::for_each(count, stream, body);
    }

    template <class T>
    void running_sum(T* values, uint32_t count) {
        size_t bytes = 0;
        cuda::check(cub::DeviceScan::InclusiveSum(nullptr, bytes, values, count, stream));
        cuda::check(
            cub::DeviceScan::InclusiveSum(scratch<std::byte>(bytes), bytes, values, count, stream));
    }

    BinaryTree cluster(std::span<const BinaryNode> leaves, const MortonGrid& grid) {
        return cluster_leaves(leaves, grid, temporary, stream);
    }
};

void DeviceBvh::build(const TreePlan& plan, cudaStream_t stream) {
    view_ = {};
    storage_.reuse();
    GpuProcessor processor{storage_, scratch_, stream};
    view_ = build_bvh(processor, plan);
}

}  // namespace triptych::bvh
