#include "base/random.h"

#include "base/scalar.h"

#include <math.h>

MX_PORTABLE_API mx_random mx_random_after(mx_random random, int draws) {
    random.state += 0x9e3779b97f4a7c15U * (uint64_t)draws;
    return random;
}

MX_PORTABLE_API uint64_t mx_random_bits(mx_random *random) {
    *random = mx_random_after(*random, 1);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

MX_PORTABLE_API mx_random mx_random_stream(uint64_t seed, uint64_t stream) {
    mx_random random = {seed};
    random.state = mx_random_bits(&random) ^ stream;
    random.state = mx_random_bits(&random);
    return random;
}

MX_PORTABLE_API int mx_random_below(mx_random *random, int count) {
    return (int)(((mx_random_bits(random) >> 32) * (uint64_t)count) >> 32);
}

MX_PORTABLE_API float mx_random_uniform(mx_random *random, float low, float high) {
    return low + (high - low) * ((float)(mx_random_bits(random) >> 40) * 0x1p-24F);
}

/* Box and Muller's transform. */
MX_PORTABLE_API float mx_random_normal(mx_random *random) {
    float radius = sqrtf(-2 * logf(1 - mx_random_uniform(random, 0, 1)));
    return radius * cosf(mx_random_uniform(random, 0, (float)(2 * MX_PI)));
}

MX_PORTABLE_API bool mx_random_chance(mx_random *random, float probability) {
    return mx_random_uniform(random, 0, 1) < probability;
}

MX_PORTABLE_API void mx_random_shuffle(mx_random *random, int *items, int count) {
    for (int last = count - 1; last > 0; last--) {
        int other = mx_random_below(random, last + 1);
        int item = items[last];
        items[last] = items[other];
        items[other] = item;
    }
}
