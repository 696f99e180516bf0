/* Picks a module's kernel table at run time.
 *
 * A file named `*_kernels.c` is compiled twice: as plain C, and for the target's vector set. It
 * defines its table as `const mx_flow_kernels MX_KERNELS(mx_flow_kernels) = {..}`. The module's
 * header has `MX_DECLARE_KERNELS(mx_flow_kernels)`, and a context keeps the pointer that
 * `MX_PICK_KERNELS(mx_flow_kernels, simd)` gives. */
#ifndef MX_BASE_DISPATCH_H
#define MX_BASE_DISPATCH_H

#include "microexpr.h"

#define MX_DECLARE_KERNELS(type) extern const type type##_plain, type##_vector, type##_wide
#define MX_PICK_KERNELS(type, simd) ((simd) == MX_SIMD_PLAIN ? &type##_plain : &type##_vector)

#if defined(MX_BUILD_WIDE)
#define MX_KERNELS(type) type##_wide
#elif defined(MX_BUILD_VECTOR)
#define MX_KERNELS(type) type##_vector
#else
#define MX_KERNELS(type) type##_plain
#endif

/* The most lanes of any vector set. Pad rows to it, and every set sees the same layout. */
enum { MX_MAX_LANES = 8 };

/* On x86-64, the files that core/CMakeLists.txt names are compiled a third time, for AVX-512. That
 * gives AVX2's bits in half the instructions, and serves only data that fills its vectors. */
enum { MX_WIDE_LANES = 16 };

bool mx_runs_wide(mx_simd simd);

/* NULL where wide kernels do not run. */
#ifdef MX_HAS_AVX2
#define MX_PICK_WIDE_KERNELS(type, simd) (mx_runs_wide(simd) ? &type##_wide : NULL)
#else
#define MX_PICK_WIDE_KERNELS(type, simd) ((void)(simd), NULL)
#endif

#endif
