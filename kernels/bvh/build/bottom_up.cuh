#pragma once

#include "kernels/bvh/build/binary_tree.h"
#include "kernels/cuda/for_each.cuh"

namespace triptych::bvh {

/// Reads past this multiprocessor's cache, which other multiprocessors' writes do not update.
template <class T>
__device__ T load_fresh(const T& source) {
    struct Words {
        uint4 parts[sizeof(T) / sizeof(uint4)];
    } words;
    for (size_t i = 0; i < sizeof(T) / sizeof(uint4); ++i) {
        words.parts[i] = __ldcg(reinterpret_cast<const uint4*>(&source) + i);
    }
    return bits_as<T>(words);
}

/// Calls visit(node) for every inner node, after its children. It must read what it wrote for
/// them with load_fresh(). `arrivals` is scratch, one for each leaf.
template <class Visit>
void visit_bottom_up(const BinaryTree& tree, uint32_t* arrivals, cudaStream_t stream, Visit visit) {
    cuda::fill_bytes(arrivals, tree.leaf_count, 0, stream);
    cuda::for_each(tree.leaf_count, stream, [=] __device__(uint32_t leaf) {
        // The second thread to reach a node finds both children done.
        for (uint32_t node = tree.parents[leaf]; node != no_node; node = tree.parents[node]) {
            if (atomicAdd(&arrivals[node - tree.leaf_count], 1) == 0) return;
            __threadfence();
            visit(node);
            __threadfence();
        }
    });
}

}  // namespace triptych::bvh
