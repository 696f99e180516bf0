#include "support/failing_memory.h"

#include "face/finder.h"
#include "support/every_model.h"

static bool write_open_and_run(const void *original, mx_error *error) {
    uint8_t *bytes = NULL;
    size_t size = 0;
    mx_model *model = NULL;
    mx_recognition recognition;
    bool ok = mx_model_write(original, &bytes, &size, error) &&
              mx_model_open(bytes, size, &model, error) && run_model(model, &recognition, error);
    mx_model_close(model);
    mx_free(bytes);
    return ok;
}

TEST(a_model_of_each_kind_is_written_read_and_run) {
    mx_model *model;
    for (int kind = 0; (model = make_model_of_kind(kind)); kind++) {
        fail_each_allocation(write_open_and_run, model);
        mx_model_close(model);
    }
}

static bool open_finder_and_search(const void *context, mx_error *error) {
    (void)context;
    static const uint8_t PIXELS[32 * 32];
    const mx_frame frame = {MX_PIXELS_GREY, 32, 32, {PIXELS}, .strides = {32}};
    const mx_face_window window = {.centre = {16, 16}, .side_px = 900};
    mx_finder *finder = NULL;
    mx_search *search = NULL;
    mx_mesh mesh = {0};
    bool ok = mx_finder_open_default(&finder, error) &&
              mx_search_open(finder, mx_best_simd(), &search, error) &&
              mx_search_follow(search, &frame, &mesh, error) &&
              mx_search_fit(search, &frame, window, &mesh, error);
    mx_search_close(search);
    mx_finder_close(finder);
    return ok;
}

TEST(the_finder_is_opened_and_run) { fail_each_allocation(open_finder_and_search, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_of_each_kind_is_written_read_and_run),
        cmocka_unit_test(the_finder_is_opened_and_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
