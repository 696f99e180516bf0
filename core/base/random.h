/* Seeded random numbers, the same on every target: SplitMix64 (Steele, Lea and Flood 2014). */
#ifndef MX_BASE_RANDOM_H
#define MX_BASE_RANDOM_H

#include "microexpr.h"

typedef struct {
    uint64_t state;
} mx_random;

/* Each stream of a seed is independent: give one to each clip, and threads cannot reorder draws. */
mx_random mx_random_stream(uint64_t seed, uint64_t stream);
uint64_t mx_random_bits(mx_random *random);
/* From 0 to count - 1. */
int mx_random_below(mx_random *random, int count);
float mx_random_uniform(mx_random *random, float low, float high);
float mx_random_normal(mx_random *random);
bool mx_random_chance(mx_random *random, float probability);
void mx_random_shuffle(mx_random *random, int *items, int count);

#endif
