#include "fuzz/support/fuzz.h"

#include "io/exif.h"

void fuzz_exif(fuzz_input input) {
    mx_frame frame = {0};
    mx_exif_orient(input.data, input.size, &frame);
    require(frame.rotation >= 0 && frame.rotation < 360 && frame.rotation % 90 == 0);
}
