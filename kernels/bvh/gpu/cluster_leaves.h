#pragma once

#include "kernels/bvh/build/binary_tree.h"
#include "kernels/bvh/build/presplit.h"
#include "kernels/cuda/arena.h"

namespace triptych::bvh {

/// Queues the building of a binary tree over at least one leaf. All are in device memory.
BinaryTree cluster_leaves(std::span<const BinaryNode> leaves, const MortonGrid& grid,
                          cuda::Arena& scratch, cudaStream_t stream);

}  // namespace triptych::bvh
