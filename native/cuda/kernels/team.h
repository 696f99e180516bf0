/* base/team.h, for the threads of a block. */
#ifndef MX_CUDA_KERNELS_TEAM_H
#define MX_CUDA_KERNELS_TEAM_H

#include "base/scalar.h"
#include "microexpr.h"

#include <math.h>

/* The barrier before the turns lets the slowest member finish reading what they overwrite. */
#define MX_TOGETHER(i, count)                                                                      \
    for (int i##_waits = (mx_barrier(), 1); i##_waits; i##_waits = (mx_barrier(), 0))              \
        for (int i = mx_thread(); (i) < (count); (i) += mx_threads())
#define MX_TOGETHER_2D(y, x, height, width)                                                        \
    MX_TOGETHER(y##_turn, (height) * (width))                                                      \
        for (int y = (int)((unsigned)y##_turn / (unsigned)(width)), x = y##_turn - (y) * (width),  \
                 y##_once = 1;                                                                     \
             y##_once; y##_once = 0)

/* A card has no vector set to choose. */
#define mx_best_simd() MX_SIMD_PLAIN

enum { MOST_MEMBERS = 512, JOINERS = 16 };
typedef enum { JOIN_SUM, JOIN_LEAST, JOIN_GREATEST } joining;

MX_INLINE double join_two(joining how, double a, double b) {
    if (how == JOIN_SUM) return a + b;
    return (how == JOIN_LEAST ? b < a : b > a) ? b : a;
}

/* In a fixed order. */
MX_INLINE double join_members(joining how, double own) {
    MX_TEAM_ARRAY(double, values, MOST_MEMBERS);
    MX_TEAM_ARRAY(double, parts, JOINERS);
    const int member = mx_thread();
    values[member] = own;
    mx_barrier();
    if (member < JOINERS) {
        for (int i = member + JOINERS; i < mx_threads(); i += JOINERS)
            own = join_two(how, own, values[i]);
        parts[member] = own;
    }
    mx_barrier();
    double all = parts[0];
    for (int i = 1; i < mx_min_int(JOINERS, mx_threads()); i++) all = join_two(how, all, parts[i]);
    return all;
}

MX_INLINE double mx_team_sum(double own) { return join_members(JOIN_SUM, own); }
MX_INLINE float mx_team_least(float own) { return (float)join_members(JOIN_LEAST, own); }
MX_INLINE float mx_team_greatest(float own) { return (float)join_members(JOIN_GREATEST, own); }

/* Batcher's bitonic sort, in the form whose every exchange puts the lesser value first. So the
 * values that are missing from a power of two can count as infinite, and need no place. */
MX_PORTABLE float mx_team_median(float *values, int count) {
    for (int run = 2; run < 2 * count; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            mx_barrier();
            for (int pair = mx_thread();; pair += mx_threads()) {
                const int first = 2 * pair - (pair & (gap - 1));
                if (first >= count) break;
                const int second = first ^ (2 * gap == run ? run - 1 : gap);
                if (second >= count || !(values[second] < values[first])) continue;
                const float lesser = values[second];
                values[second] = values[first];
                values[first] = lesser;
            }
        }
    }
    mx_barrier();
    return (values[count / 2 - 1] + values[count / 2]) / 2;
}

#include "image/warp.h"

MX_PORTABLE float blend(float a, float b, float share) { return a + (b - a) * share; }

MX_PORTABLE_API void mx_warp(mx_plane from, mx_affine out_to_from, mx_simd simd, mx_plane out) {
    (void)simd;
    MX_TOGETHER_2D(y, x, out.height, out.width) {
        const mx_point centre = {(float)x + 0.5F, (float)y + 0.5F};
        const mx_point point = mx_affine_apply(out_to_from, centre);
        const float across = mx_clamp(point.x - 0.5F, 0, (float)from.width - 1);
        const float down = mx_clamp(point.y - 0.5F, 0, (float)from.height - 1);
        const int column = mx_min_int((int)across, from.width - 2);
        const int row = mx_min_int((int)down, from.height - 2);
        const float *above = mx_plane_row(&from, row) + column, *below = above + from.stride;
        const float share = across - (float)column;
        mx_plane_row(&out, y)[x] = blend(blend(above[0], above[1], share),
                                         blend(below[0], below[1], share), down - (float)row);
    }
}

#endif
