#include "kernels/cuda/self_test.h"

namespace triptych::cuda {
namespace {

__global__ void empty_kernel() {}

}  // namespace

cudaError_t run_empty_kernel() {
    empty_kernel<<<1, 1, 0, cudaStreamPerThread>>>();
    const cudaError_t launched = cudaGetLastError();
    return launched == cudaSuccess ? cudaStreamSynchronize(cudaStreamPerThread) : launched;
}

}  // namespace triptych::cuda
