/* Changes binary files where it matters. libFuzzer's own changes would nearly all fall among a
 * model's weights, or shift every tensor out of its place. */
#include "fuzz/support/fuzz.h"

#include "base/random.h"

#include <float.h>

enum { WINDOW_BYTES = 32, MAX_PROBES = 200 };

/* Counts, sizes and the lengths of names have zero bytes, which weights seldom do. */
static bool looks_structured(const uint8_t *window) {
    int zeros = 0;
    for (int i = 0; i < WINDOW_BYTES; i++) zeros += window[i] == 0;
    return zeros >= WINDOW_BYTES / 8 && zeros < WINDOW_BYTES;
}

static void change_number(uint8_t *at, mx_random *random) {
    static const float FLOATS[] = {0, -1, 1e-30F, 1e10F, FLT_MAX, -FLT_MAX, INFINITY, NAN};
    uint32_t number;
    memcpy(&number, at, sizeof number);
    const uint32_t power = 1U << mx_random_below(random, 32);
    uint32_t choices[] = {number + 1, number - 1, 2 * number, power, power - 1, 0};
    memcpy(&choices[MX_COUNT(choices) - 1], &FLOATS[mx_random_below(random, MX_COUNT(FLOATS))], 4);
    memcpy(at, &choices[mx_random_below(random, MX_COUNT(choices))], sizeof number);
}

size_t mutate_in_place(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    mx_random random = mx_random_stream(seed, 0);
    const int choice = mx_random_below(&random, 10);
    if (choice == 0 || size <= WINDOW_BYTES) return LLVMFuzzerMutate(data, size, max_size);
    uint8_t *window;
    int probes = choice == 1 ? 1 : MAX_PROBES;
    do window = data + mx_random_below(&random, (int)(size - WINDOW_BYTES + 1));
    while (!looks_structured(window) && --probes > 0);
    if (choice % 2 == 0) {
        LLVMFuzzerMutate(window, WINDOW_BYTES, WINDOW_BYTES);
        return size;
    }
    /* Tensors are aligned, and the index before them is not. */
    uint8_t *at = window + mx_random_below(&random, WINDOW_BYTES - 3);
    change_number(mx_random_below(&random, 2) ? at : at - (at - data) % 4, &random);
    return size;
}
