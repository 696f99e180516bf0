/* What the example of docs/c.md takes as given. The video is the sample, as raw grey frames. */
#include <microexpr.h>

#include <stdio.h>

enum { SIDE = 320, FPS = 30 };

static int fail(const mx_error *error) {
    (void)fprintf(stderr, "%s\n", error->message);
    return 1;
}

static bool read_frame(FILE *video, mx_frame *frame) {
    static uint8_t pixels[SIDE * SIDE];
    static int count;
    *frame = (mx_frame){.format = MX_PIXELS_GREY,
                        .width = SIDE,
                        .height = SIDE,
                        .planes = {pixels},
                        .strides = {SIDE},
                        .ms = 1000.0 * count++ / FPS};
    return fread(pixels, sizeof pixels, 1, video) == 1;
}

int main(void) {
    FILE *video = stdin;
    puts(mx_version());
#if __has_include("example.inc") /* the test writes it */
#include "example.inc"
#endif
    return 0;
}
