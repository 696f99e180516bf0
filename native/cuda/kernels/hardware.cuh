/* The card's own words, in which the kernels are written. tests/gpu/emulation/hardware.h gives them
 * the same meaning on the CPU. */
#ifndef MX_CUDA_KERNELS_HARDWARE_CUH
#define MX_CUDA_KERNELS_HARDWARE_CUH

#include "base/portable.h"

#include <cuda_fp16.h>
#include <stdint.h>

/* A team reads what its other members wrote, which `restrict` would deny. */
#define restrict
#define MX_INLINE static __forceinline__ __device__
#define MX_UNROLL _Pragma("unroll")
/* Keeps a pointer in registers, where the compiler would work it out again at every use. */
#define MX_HOLD(pointer) asm volatile("" : "+l"(pointer))
#define MX_TEAM_ARRAY(type, name, count) __shared__ type name[count]

MX_INLINE int mx_thread(void) { return (int)threadIdx.x; }
MX_INLINE int mx_threads(void) { return (int)blockDim.x; }
MX_INLINE int mx_block_x(void) { return (int)blockIdx.x; }
MX_INLINE int mx_block_y(void) { return (int)blockIdx.y; }
MX_INLINE int mx_blocks_x(void) { return (int)gridDim.x; }
MX_INLINE int mx_fold(void) { return (int)blockIdx.z; }
MX_INLINE void mx_barrier(void) { __syncthreads(); }

MX_INLINE uint32_t mx_high_product(uint32_t a, uint32_t b) { return __umulhi(a, b); }

/* The first of a pair is in the low 16 bits. */
MX_INLINE uint32_t mx_round_pair(float first, float second) {
    const __half2_raw pair = __floats2half2_rn(first, second);
    return (uint32_t)pair.x | (uint32_t)pair.y << 16;
}
MX_INLINE float mx_widen(uint32_t pair, int which) {
    return __half2float(__ushort_as_half((unsigned short)(pair >> 16 * which)));
}

/* ---- For kernels of the kind WARPS, whose code outside MX_EACH_LANE is a whole warp's ---- */

/* A variable that differs by lane is an array of this length, and a lane's is at MX_OWN(lane). */
enum { MX_LANE_COPIES = 1 };
#define MX_OWN(lane) 0
#define MX_EACH_LANE(lane) for (int lane = mx_thread() % 32, once = 1; once; once = 0)

MX_INLINE int mx_warp_number(void) { return mx_thread() / 32; }

/* Starts to copy 16 aligned bytes to shared memory, or zeros if `is_there` is false. */
MX_INLINE void mx_start_copy(void *to, const void *from, bool is_there) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;"
                 :
                 : "r"((uint32_t)__cvta_generic_to_shared(to)), "l"(__cvta_generic_to_global(from)),
                   "r"(is_there ? 16 : 0)
                 : "memory");
#else
    *(uint4 *)to = is_there ? __ldg((const uint4 *)from) : make_uint4(0, 0, 0, 0);
#endif
}

/* Closes a group of copies. */
MX_INLINE void mx_commit_copies(void) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" : : : "memory");
#endif
}

/* Waits for the warp's own copies, but for those of the last group. */
MX_INLINE void mx_await_earlier_copies(void) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group 1;" : : : "memory");
#endif
}

/* 8 x 8 values of 16 bits. Lane l holds those of row l / 4 from column 2 (l % 4). */
typedef uint32_t mx_square;
/* 16 x 8 sums, as an upper and a lower square. */
typedef struct {
    float of[2][MX_LANE_COPIES][2];
} mx_sums;

/* Lane l points at row l % 8 of square l / 8, in shared memory. */
MX_INLINE void mx_load_squares(mx_square squares[4], const void *const rows[MX_LANE_COPIES],
                               bool transposes) {
    const uint32_t row = (uint32_t)__cvta_generic_to_shared(rows[0]);
    if (transposes)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(squares[0]), "=r"(squares[1]), "=r"(squares[2]), "=r"(squares[3])
                     : "r"(row)
                     : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(squares[0]), "=r"(squares[1]), "=r"(squares[2]), "=r"(squares[3])
                     : "r"(row)
                     : "memory");
}

/* sums += a b', on the tensor cores. `a` is 16 x 16: upper left, lower left, upper right, lower
 * right. `b` is 8 x 16: left, right. */
MX_INLINE void mx_multiply_add(mx_sums *sums, const mx_square a[4], const mx_square b[2]) {
    float *upper = sums->of[0][0], *lower = sums->of[1][0];
#if __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#else
    MX_UNROLL
    for (int side = 0; side < 2; side++)
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
                     : "r"(a[2 * side]), "r"(a[2 * side + 1]), "r"(b[side]));
#endif
}

#endif
