#include "learn/selection.h"

#include "base/random.h"
#include "support/test.h"

enum { ROWS = 7, WIDTH = 19 };

TEST(each_feature_comes_to_span_0_to_1) {
    FOR_EACH_SIMD(simd) {
        float values[ROWS][WIDTH], scaled[WIDTH];
        mx_random random = mx_random_stream(1, 0);
        for (int i = 0; i < WIDTH; i++) {
            const float low = mx_random_uniform(&random, -9, 9), range = (float)(i + 1);
            for (int row = 0; row < ROWS; row++)
                values[row][i] = low + range * (float)((row + i) % ROWS) / (ROWS - 1);
        }
        mx_selection selection;
        assert_ok(
            mx_fit_scaling((mx_rows){(float *)values, ROWS, WIDTH}, simd, &selection, &error));
        for (int row = 0; row < ROWS; row++) {
            mx_select(&selection, values[row], scaled);
            for (int i = 0; i < WIDTH; i++)
                assert_near(scaled[i], (row + i) % ROWS / (ROWS - 1.0), 1e-5);
        }
        mx_selection_free(&selection);
    }
}

TEST(a_new_row_is_narrowed_in_place_and_stays_bounded) {
    const float values[] = {1, 0, 5, 0, 0, 3, 1, 5, 1e-9F, 1};
    mx_selection selection;
    assert_ok(mx_fit_scaling((mx_rows){values, 2, 5}, mx_best_simd(), &selection, &error));
    mx_selection_narrow(&selection, (uint8_t[]){1, 0, 1, 1, 1});
    assert_ok(mx_selection_check(&selection, &error));
    float row[] = {4, 7, 9, 1, NAN};
    assert_memory_equal(mx_select(&selection, row, row), ((float[]){1.5F, 0, 2, -1}),
                        4 * sizeof *row);

    selection.kept[1] = 0;
    assert_fails(mx_selection_check(&selection, &error), MX_ERROR_INPUT, "out of order");
    mx_selection_free(&selection);
    assert_ptr_equal(mx_select(&selection, values, row), values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_feature_comes_to_span_0_to_1),
        cmocka_unit_test(a_new_row_is_narrowed_in_place_and_stays_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
