#include "support/files.h"

#include "io/landmark_file.h"

static mx_landmark_file file;

static bool read_text(const char *text, mx_error *error) {
    mx_landmark_file_free(&file);
    write_text("points.csv", text);
    return mx_landmark_file_read("points.csv", &file, error);
}

#define HEADER "frame,x_0,y_0,x_1,y_1,x_2,y_2,x_3,y_3,x_4,y_4\n"
#define POINTS ",10,11,12,13,14,15,16,17,18,19\n"

TEST(every_scheme_is_read_back_as_written) {
    static const int COUNTS[] = {5, 68, 81, 468, 478};
    mx_point points[479];
    for (int at = 0; at < MX_COUNT(points); at++)
        points[at] = (mx_point){3.25f * at, 100 - 0.5f * at};
    for (int index = 0; index < MX_COUNT(COUNTS); index++) {
        FILE *stream = fopen("written.csv", "w");
        mx_landmark_file_write_header(stream, COUNTS[index]);
        mx_landmark_file_write_row(stream, 7, points, COUNTS[index]);
        mx_landmark_file_write_row(stream, 2, points + 1, COUNTS[index]);
        fclose(stream);
        assert_ok(mx_landmark_file_read("written.csv", &file, &error));
        assert_int_equal(file.point_count, COUNTS[index]);
        assert_memory_equal(mx_landmark_file_find(&file, 7), points,
                            COUNTS[index] * sizeof *points);
        assert_memory_equal(mx_landmark_file_find(&file, 2), points + 1,
                            COUNTS[index] * sizeof *points);
        assert_null(mx_landmark_file_find(&file, 3));
        mx_landmark_file_free(&file);
    }
}

TEST(columns_may_be_named_without_underscores) {
    assert_ok(read_text("Frame,x0,y0,X 1,Y 1,x2,y2,x-3,y-3,x4,y4\n0" POINTS, &error));
    assert_int_equal(file.point_count, 5);
    assert_near(file.points[1].x, 12, 0);
    assert_near(file.points[4].y, 19, 0);
}

TEST(openface_counts_from_1_and_has_other_columns_and_faces) {
    assert_ok(read_text("frame, face_id, timestamp, confidence, success, eye_lmk_x_0, eye_lmk_y_0, "
                        "x_0, x_1, x_2, x_3, x_4, y_0, y_1, y_2, y_3, y_4, X_0, Y_0\n"
                        "1, 0, 0.00, 0.02, 0, 9, 9, 90, 11, 12, 13, 14, 20, 21, 22, 23, 24, 7, 7\n"
                        "2, 0, 0.03, 0.98, 1, 9, 9, 10, 11, 12, 13, 14, 20, 21, 22, 23, 24, 7, 7\n"
                        "2, 1, 0.03, 0.98, 1, 9, 9, 80, 11, 12, 13, 14, 20, 21, 22, 23, 24, 7, 7\n",
                        &error));
    assert_null(mx_landmark_file_find(&file, 0));
    assert_near(mx_landmark_file_find(&file, 1)[0].x, 10, 0);
    assert_near(mx_landmark_file_find(&file, 1)[4].y, 24, 0);
}

TEST(empty_nan_and_zero_rows_have_no_face) {
    assert_ok(read_text(
        HEADER "0" POINTS
               "1,,,,,,,,,,\n2,nan,NaN,nan,nan,nan,nan,nan,nan,nan,nan\n3,0,0,0,0,0,0,0,0,0,0\n",
        &error));
    assert_int_equal(file.row_count, 1);
}

TEST(each_fault_is_named) {
    assert_fails(read_text("frame,x_0,y_0\n0,1,2\n", &error), MX_ERROR_INPUT, "the header has 1");
    assert_fails(read_text("frame,x_0,y_0,x_1\n", &error), MX_ERROR_INPUT, "no column y_1");
    assert_fails(read_text(HEADER, &error), MX_ERROR_NO_FACE, "no row");
    assert_fails(read_text(HEADER "0" POINTS "1,10,11", &error), MX_ERROR_INPUT,
                 "points.csv, row 3: x_1 must be a number");
    assert_fails(read_text(HEADER "0,5" POINTS, &error), MX_ERROR_INPUT, "12 cells");
    assert_fails(read_text(HEADER "-1" POINTS, &error), MX_ERROR_INPUT, "whole number");
    assert_fails(read_text(HEADER "4" POINTS "4" POINTS, &error), MX_ERROR_INPUT, "rows 2 and 3");
    assert_fails(read_text(HEADER "0,1e30,1,1,1,1,1,1,1,1,1", &error), MX_ERROR_INPUT,
                 "far outside");
    assert_fails(read_text(HEADER "0,.1,.2,.3,.4,.5,.6,.7,.8,.9,1", &error), MX_ERROR_INPUT,
                 "fractions");
}

int main(void) {
    if (!MX_HAS_LIBCSV) return skip_without("libcsv");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scheme_is_read_back_as_written),
        cmocka_unit_test(columns_may_be_named_without_underscores),
        cmocka_unit_test(openface_counts_from_1_and_has_other_columns_and_faces),
        cmocka_unit_test(empty_nan_and_zero_rows_have_no_face),
        cmocka_unit_test(each_fault_is_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
