/* Marks the functions that are also compiled into CUDA's kernels (docs/gpu.md). A file that has
 * them must be valid C++ too, and they may call only each other and libm. */
#ifndef MX_BASE_PORTABLE_H
#define MX_BASE_PORTABLE_H

#ifdef __CUDACC__
#define MX_PORTABLE static inline __device__
#else
#define MX_PORTABLE static inline
#endif

/* For one that other files call. The kernels include its source, and get a copy of their own. */
#ifdef MX_IN_KERNELS
#define MX_PORTABLE_API MX_PORTABLE
#else
#define MX_PORTABLE_API
#endif

#endif
