#include "fuzz/support/fuzz.h"

#include "pipeline/network_input.h"
#include "support/observations.h"
#include "system/hash.h"
#include "train/augment.h"
#include "train/cache.h"

static mx_packed packed;

/* The input is a byte of damage, then the start of an entry, which is repeated to fill one. */
void seed_cache(void) {
    static mx_observation observation;
    draw_observation(&observation, 2);
    mx_pack(&observation, &packed);
    uint8_t seed[64] = {0};
    memcpy(seed + 1, &packed, sizeof seed - 1);
    add_seed((fuzz_input){seed, sizeof seed});
}

static void use_as_training_does(uint64_t seed) {
    static const mx_augmentation ALL = {true, 1, 0.3F, 0.3F, 0.3F};
    static mx_augmenter augmenter;
    static mx_input_scratch scratch;
    static float values[3 * MX_CROP_PIXELS];
    mx_random random = mx_random_stream(seed, 0);
    mx_flow_input(mx_augment(&augmenter, &ALL, &packed, &random), &scratch, values);
    for (int i = 0; i < MX_COUNT(values); i++) require(isfinite(values[i]));
}

void fuzz_cache(fuzz_input input) {
    enum { WHOLE, CUT, CHANGED, DAMAGES };
    static uint8_t file[sizeof packed + sizeof(uint64_t)];
    const int damage = take_byte(&input) % DAMAGES;
    if (input.size == 0) return;
    for (size_t at = 0; at < sizeof packed; at += input.size)
        memcpy(file + at, input.data,
               input.size < sizeof packed - at ? input.size : sizeof packed - at);
    const uint64_t checksum = mx_hash_bytes(0, file, sizeof packed);
    memcpy(file + sizeof packed, &checksum, sizeof checksum);
    const size_t place = checksum % sizeof file;
    if (damage == CHANGED) file[place] ^= 1 << checksum % 8;
    const char *path =
        save_as("input.clip", (fuzz_input){file, damage == CUT ? place : sizeof file});
    if (!mx_cache_read(path, &packed)) return;
    require(damage == WHOLE);
    use_as_training_does(checksum);
}
