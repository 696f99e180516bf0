#include "fuzz/support/fuzz.h"

#include "io/ending.h"

static bool read_input(void *context, int64_t at, uint8_t *bytes, int count) {
    const fuzz_input *input = context;
    require(at >= 0 && count >= 0 && (size_t)(at + count) <= input->size);
    memcpy(bytes, input->data + at, (size_t)count);
    return true;
}

void fuzz_ending(fuzz_input input) {
    mx_error error = {0};
    succeeded(
        mx_check_ending(&(mx_video_bytes){(int64_t)input.size, read_input, &input, input.size % 2},
                        &error),
        &error);
}
