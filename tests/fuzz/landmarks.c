#include "fuzz/support/fuzz.h"

#include "io/landmark_file.h"

void fuzz_landmarks(fuzz_input input) {
    mx_landmark_file file;
    mx_error error = {0};
    if (!succeeded(mx_landmark_file_read(save_as("input.csv", input), &file, &error), &error))
        return;
    require(file.row_count > 0);
    for (int row = 0; row < file.row_count; row++) {
        require(file.frames[row] > (row > 0 ? file.frames[row - 1] : -1));
        const mx_point *points = mx_landmark_file_find(&file, file.frames[row]);
        require(points == file.points + row * file.point_count);
        for (int i = 0; i < file.point_count; i++)
            require(isfinite(points[i].x) && isfinite(points[i].y));
    }
    mx_landmark_file_free(&file);
}
