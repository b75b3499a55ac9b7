#pragma once

/// Marks a function that compiles both for CPU threads and for CUDA.
#ifdef __CUDACC__
#define TRIPTYCH_HOST_DEVICE __host__ __device__
#else
#define TRIPTYCH_HOST_DEVICE
#endif
