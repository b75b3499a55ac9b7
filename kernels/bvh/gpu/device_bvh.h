#pragma once

#include "kernels/bvh/build/tree_plan.h"
#include "kernels/bvh/wide_bvh.h"
#include "kernels/cuda/arena.h"

namespace triptych::bvh {

/// Trees that are built on the GPU and live there.
class DeviceBvh {
public:
    /// For plan_trees(): about 2 GB while the tree is built.
    static constexpr uint64_t max_repeated_triangles = 8'000'000;

    /// Replaces the trees, and returns when the new ones are ready. The plan's sources are in
    /// device memory. Memory is reused, so building every frame allocates nothing.
    void build(const TreePlan& plan, cudaStream_t stream);

    /// Frees what only building needs: several times the size of the trees.
    void release_scratch() { scratch_ = cuda::Arena(scratch_chunk_bytes); }

    const BvhView& view() const { return view_; }
    size_t bytes() const { return storage_.bytes(); }

private:
    static constexpr size_t scratch_chunk_bytes = size_t{64} << 20;

    cuda::Arena storage_{size_t{1} << 18};
    cuda::Arena scratch_{scratch_chunk_bytes};
    BvhView view_;
};

}  // namespace triptych::bvh
