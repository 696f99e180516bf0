/* The words of native/cuda/kernels/hardware.cuh on the CPU, by the PTX manual's account of them. */
#ifndef MX_TESTS_GPU_HARDWARE_H
#define MX_TESTS_GPU_HARDWARE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MX_INLINE static inline
#define MX_UNROLL
#define MX_HOLD(pointer) (void)(pointer)

typedef struct {
    int thread, threads; /* in a kernel of the kind WARPS, these count warps */
    int block_x, block_y, fold, blocks_x;
    int lane_order; /* lane `turn ^ lane_order` has each turn */
} mx_emulated_place;

extern mx_emulated_place mx_here;

MX_INLINE int mx_thread(void) { return mx_here.thread; }
MX_INLINE int mx_threads(void) { return mx_here.threads; }
MX_INLINE int mx_block_x(void) { return mx_here.block_x; }
MX_INLINE int mx_block_y(void) { return mx_here.block_y; }
MX_INLINE int mx_blocks_x(void) { return mx_here.blocks_x; }
MX_INLINE int mx_fold(void) { return mx_here.fold; }

/* All threads must come to the same one. */
void mx_emulated_barrier(int line);
#define mx_barrier() mx_emulated_barrier(__LINE__)

/* Each block finds it full of NaNs. `key` tells one array from another. */
void *mx_shared_memory(const void *key, size_t bytes);
bool mx_is_shared(const void *address, size_t bytes);

MX_INLINE uint32_t mx_high_product(uint32_t a, uint32_t b) {
    return (uint32_t)((uint64_t)a * b >> 32);
}

extern float mx_half_values[1 << 16];
void mx_list_half_values(void);
uint32_t mx_round_pair(float first, float second);
MX_INLINE float mx_widen(uint32_t pair, int which) {
    return mx_half_values[pair >> 16 * which & 0xffff];
}

enum { MX_LANE_COPIES = 32 };
#define MX_OWN(lane) (lane)
#define MX_EACH_LANE(lane)                                                                         \
    for (int turn = 0, lane = mx_here.lane_order; turn < 32; lane = ++turn ^ mx_here.lane_order)

MX_INLINE int mx_warp_number(void) { return mx_here.thread; }

/* The target is spoilt at once, and gets its bytes as late as a card could give them. */
void mx_start_copy(void *to, const void *from, bool is_there);
void mx_commit_copies(void);
void mx_await_earlier_copies(void);
/* At the end of a block: whether none was left under way. */
bool mx_copies_are_done(void);

/* Each lane's register, already widened. */
typedef struct {
    float of[MX_LANE_COPIES][2];
} mx_square;

typedef struct {
    float of[2][MX_LANE_COPIES][2];
} mx_sums;

void mx_load_squares(mx_square squares[4], const void *const rows[MX_LANE_COPIES], bool transposes);
void mx_multiply_add(mx_sums *sums, const mx_square a[4], const mx_square b[2]);

#endif
