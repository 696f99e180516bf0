#include "fuzz/support/fuzz.h"

#include "io/reader.h"

static void touch_last_pixels(const mx_frame *frame) {
    for (int plane = 0; plane < (frame->format == MX_PIXELS_GREY ? 1 : 3); plane++) {
        const int shift = plane > 0;
        const volatile uint8_t *row =
            frame->planes[plane] + (size_t)((frame->height - 1) >> shift) * frame->strides[plane];
        (void)row[(frame->width - 1) >> shift];
    }
}

void fuzz_y4m(fuzz_input input) {
    static const char START[] = "YUV4MPEG2"; /* any other file would go to FFmpeg */
    if (input.size < strlen(START) || memcmp(input.data, START, strlen(START)) != 0) return;
    const mx_reader_settings settings = {.allow_one_picture = true};
    mx_reader *reader;
    mx_error error = {0};
    if (!succeeded(mx_reader_open(save_as("input.y4m", input), &settings, &reader, &error), &error))
        return;
    const mx_frame *frame;
    for (double before_ms = 0; succeeded(mx_reader_next(reader, &frame, &error), &error) && frame;
         before_ms = frame->ms) {
        require(isfinite(frame->ms) && frame->ms >= before_ms);
        touch_last_pixels(frame);
    }
    mx_reader_close(reader);
}
