/* Random draws that the simulator's parts share. */
#ifndef MX_SIMULATE_DRAW_H
#define MX_SIMULATE_DRAW_H

#include "base/random.h"

#include <math.h>

/* Even on a logarithmic scale, as sizes and durations are spread. */
static inline float sim_draw_size(mx_random *random, float low, float high) {
    return low * expf(mx_random_uniform(random, 0, logf(high / low)));
}

static inline float sim_draw_signed_size(mx_random *random, float low, float high) {
    float size = sim_draw_size(random, low, high);
    return mx_random_chance(random, 0.5F) ? size : -size;
}

/* A factor around 1, whose logarithm has this standard deviation. */
static inline float sim_draw_factor(mx_random *random, float spread) {
    return expf(spread * mx_random_normal(random));
}

#endif
