#include "gpu/emulation/hardware.h"

#include "gpu/emulation/emulation.h"

#include <math.h>

/* For code that touches only registers, or checks its addresses itself. */
#define UNWATCHED __attribute__((no_sanitize("address", "undefined")))

float mx_half_values[1 << 16];

void mx_list_half_values(void) {
    for (int half = 0; half < 1 << 15; half++) {
        const int exponent = half >> 10, fraction = half & 0x3ff;
        float value = exponent == 0 ? ldexpf((float)fraction, -24)
                                    : ldexpf((float)(0x400 + fraction), exponent - 25);
        if (exponent == 31) value = fraction == 0 ? INFINITY : NAN;
        mx_half_values[half] = value;
        mx_half_values[half | 0x8000] = -value;
    }
}

/* Ties go to even. Unlike a model's weights, a value that is too large becomes infinite. */
static uint32_t round_to_half(float value) {
    const uint32_t sign = signbit(value) ? 0x8000 : 0;
    const float size = fabsf(value);
    if (!(size < 65520)) return sign | (isnan(value) ? 0x7fff : 0x7c00);
    if (size < 0x1p-14F) return sign | (uint32_t)(size * 0x1p24F + 0x1p23F - 0x1p23F);
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    return sign | (bits - (112U << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
}

uint32_t mx_round_pair(float first, float second) {
    return round_to_half(first) | round_to_half(second) << 16;
}

enum { WARPS_IN_BLOCK = 4, MOST_COPIES = 1024, COPY_BYTES = 16 };

typedef struct {
    void *to;
    const void *from; /* NULL for zeros */
} copy;

/* A ring: those from `done` to `started` are under way. */
typedef struct {
    copy copies[MOST_COPIES];
    unsigned started, done;
    unsigned committed, committed_before; /* the ends of the last two groups */
} copy_queue;

static copy_queue queues[WARPS_IN_BLOCK];

static bool is_shared_chunk(const void *address) {
    return (uintptr_t)address % COPY_BYTES == 0 && mx_is_shared(address, COPY_BYTES);
}

void mx_start_copy(void *to, const void *from, bool is_there) {
    copy_queue *queue = &queues[mx_warp_number()];
    if (!is_shared_chunk(to) || !from || (uintptr_t)from % COPY_BYTES != 0 ||
        queue->started - queue->done == MOST_COPIES) {
        mx_emulated_fault("an illegal copy to shared memory");
        return;
    }
    memset(to, 0xff, COPY_BYTES);
    queue->copies[queue->started++ % MOST_COPIES] = (copy){to, is_there ? from : NULL};
}

void mx_commit_copies(void) {
    copy_queue *queue = &queues[mx_warp_number()];
    queue->committed_before = queue->committed;
    queue->committed = queue->started;
}

void mx_await_earlier_copies(void) {
    copy_queue *queue = &queues[mx_warp_number()];
    for (; queue->done != queue->committed_before; queue->done++) {
        const copy next = queue->copies[queue->done % MOST_COPIES];
        *(mx_chunk *)next.to = next.from ? *(const mx_chunk *)next.from : (mx_chunk){0};
    }
}

bool mx_copies_are_done(void) {
    bool are_done = true;
    for (copy_queue *queue = queues; queue < queues + WARPS_IN_BLOCK; queue++) {
        are_done = are_done && queue->done == queue->started;
        queue->started = queue->done = queue->committed = queue->committed_before = 0;
    }
    return are_done;
}

/* Lane 4 r + c / 2 holds row r's column c, so a square's lanes in turn are its rows in turn.
 * This also refuses rows that share a bank: they would be right, but take up to 8 times as long. */
UNWATCHED void mx_load_squares(mx_square squares[4], const void *const rows[MX_LANE_COPIES],
                               bool transposes) {
    for (int square = 0; square < 4; square++) {
        float (*values)[8] = (float (*)[8])squares[square].of;
        unsigned banks = 0;
        for (int row = 0; row < 8; row++) {
            const uint16_t *halves = rows[8 * square + row];
            if (!is_shared_chunk(halves)) {
                mx_emulated_fault("an illegal address in ldmatrix");
                return;
            }
            banks |= 1U << (uintptr_t)halves / COPY_BYTES % 8;
            if (transposes)
                for (int i = 0; i < 8; i++) values[i][row] = mx_half_values[halves[i]];
            else
                for (int i = 0; i < 8; i++) values[row][i] = mx_half_values[halves[i]];
        }
        if (banks != 0xff) mx_emulated_fault("a bank conflict in ldmatrix");
    }
}

UNWATCHED void mx_multiply_add(mx_sums *sums, const mx_square a[4], const mx_square b[2]) {
    typedef float four __attribute__((vector_size(16), aligned(4)));
    four by_term[16][2];
    for (int term = 0; term < 16; term++) {
        const float *column = (const float *)b[term / 8].of + term % 8;
        by_term[term][0] = (four){column[0], column[8], column[16], column[24]};
        by_term[term][1] = (four){column[32], column[40], column[48], column[56]};
    }
    for (int row = 0; row < 16; row++) {
        four *to = (four *)sums->of[row / 8] + 2 * (row % 8), left = to[0], right = to[1];
        for (int side = 0; side < 2; side++) {
            const float *factors = (const float *)a[row / 8 + 2 * side].of + 8 * (row % 8);
            for (int i = 0; i < 8; i++) {
                left += factors[i] * by_term[8 * side + i][0];
                right += factors[i] * by_term[8 * side + i][1];
            }
        }
        to[0] = left;
        to[1] = right;
    }
}
