/* What the fuzz targets share. They run in a scratch folder of their own. */
#ifndef MX_TESTS_FUZZ_SUPPORT_FUZZ_H
#define MX_TESTS_FUZZ_SUPPORT_FUZZ_H

#include "base/memory.h"
#include "system/file.h"

#include <math.h>
#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} fuzz_input;

#define FUZZ_TARGET(name, seed, changes) void fuzz_##name(fuzz_input input), seed_##name(void);
#include "fuzz/targets.def"
#undef FUZZ_TARGET

/* What must hold for any input. The sanitizers' channel stays open when the program's is closed. */
#define require(condition)                                                                         \
    ((condition) ? (void)0 : (__sanitizer_report_error_summary("Not so: " #condition), abort()))

static inline bool are_probabilities(const float *values, int count) {
    for (int i = 0; i < count; i++)
        if (!(values[i] >= 0 && values[i] <= 1)) return false;
    return true;
}

/* Returns `ok`. A call that failed must have said why, in an error that was all zeros before. */
static inline bool succeeded(bool ok, const mx_error *error) {
    require(ok || (error->status != MX_OK && *error->message));
    return ok;
}

/* Takes `size` bytes off the input's front. Past its end come zeros. */
void take_bytes(fuzz_input *input, void *to, size_t size);
uint8_t take_byte(fuzz_input *input);
/* A copy with a zero byte after it, for the caller to free. */
uint8_t *copy_of(fuzz_input input);
/* Returns `path`. */
const char *save_as(const char *path, fuzz_input input);
/* For a slow step: true for one input in `count`, and always for the same ones. */
bool is_one_in(unsigned count, fuzz_input input);

void add_seed(fuzz_input seed);
void add_seed_from(const char *path);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t mutate_in_place(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/* mx_allocate leaves spare bytes after a block for vector loads, which would hide a parser's
 * overrun from AddressSanitizer. So they are out of bounds, except in blocks made while this is on.
 */
void allow_vector_loads(bool allowed);

#endif
