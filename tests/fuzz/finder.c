#include "fuzz/support/fuzz.h"

#include "face/finder.h"

void seed_finder(void) { add_seed_from(MX_FINDER_FILE); }

/* A finder that opens is run on a sixteenth of the inputs, as that takes far longer. */
void fuzz_finder(fuzz_input input) {
    static const uint8_t PIXELS[] = {0, 90, 255, 30};
    static const mx_frame FRAME = {MX_PIXELS_GREY, 2, 2, {PIXELS}, .strides = {2}};
    mx_finder *finder;
    mx_search *search = NULL;
    mx_mesh mesh = {0};
    mx_error error = {0};
    allow_vector_loads(true);
    if (!succeeded(mx_finder_open(input.data, input.size, &finder, &error), &error)) return;
    const mx_face_window window = {.centre = {1, 1}, .side_px = 64};
    succeeded(mx_search_open(finder, mx_best_simd(), &search, &error) &&
                  (!is_one_in(16, input) || (mx_search_follow(search, &FRAME, &mesh, &error) &&
                                             mx_search_fit(search, &FRAME, window, &mesh, &error))),
              &error);
    mx_search_close(search);
    mx_finder_close(finder);
}
