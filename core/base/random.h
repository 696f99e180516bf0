/* Seeded random numbers, the same on every target: SplitMix64 (Steele, Lea and Flood 2014). */
#ifndef MX_BASE_RANDOM_H
#define MX_BASE_RANDOM_H

#include "base/portable.h"
#include "microexpr.h"

typedef struct {
    uint64_t state;
} mx_random;

/* Each stream of a seed is independent: give one to each clip, and threads cannot reorder draws. */
MX_PORTABLE_API mx_random mx_random_stream(uint64_t seed, uint64_t stream);
/* As it would be after `draws` calls of mx_random_bits. A normal number takes two, others one. */
MX_PORTABLE_API mx_random mx_random_after(mx_random random, int draws);
MX_PORTABLE_API uint64_t mx_random_bits(mx_random *random);
/* From 0 to count - 1. */
MX_PORTABLE_API int mx_random_below(mx_random *random, int count);
MX_PORTABLE_API float mx_random_uniform(mx_random *random, float low, float high);
MX_PORTABLE_API float mx_random_normal(mx_random *random);
MX_PORTABLE_API bool mx_random_chance(mx_random *random, float probability);
MX_PORTABLE_API void mx_random_shuffle(mx_random *random, int *items, int count);

#endif
