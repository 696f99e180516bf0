#include "io/landmark_file.h"

#include "base/memory.h"
#include "io/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_POINTS = 478 };

/* A face may reach past the picture's edge, but not by several pictures. */
static const double MAX_COORDINATE = 8 * MX_MAX_FRAME_SIDE;
/* Points that all lie this near the corner are fractions of the picture, as MediaPipe gives them.
 */
static const float MAX_FRACTION = 2;

typedef struct {
    int64_t frame;
    int row;   /* in the sheet */
    int index; /* of its points, in the order read */
} landmark_row;

typedef struct {
    mx_sheet *sheet;
    int frame_column, success_column, face_column;
    int point_columns[MAX_POINTS][2];
    int point_count;
    bool openface, counts_from_0;
    double face; /* the face_id that is followed: the first one seen */

    int rows_seen;
    landmark_row *rows; /* those that have the face */
    mx_point *points;
    size_t count, rows_capacity, points_capacity;
} landmark_parser;

static bool find_columns(landmark_parser *parser, mx_error *error) {
    const mx_sheet *sheet = parser->sheet;
    parser->frame_column = mx_sheet_find_column(sheet, "frame");
    parser->success_column = mx_sheet_find_column(sheet, "success");
    parser->face_column = mx_sheet_find_column(sheet, "face_id");
    parser->openface =
        parser->success_column >= 0 && mx_sheet_find_column(sheet, "confidence") >= 0;
    int count = 0;
    for (;; count++) {
        int columns[2];
        for (int axis = 0; axis < 2; axis++) {
            char name[32];
            snprintf(name, sizeof name, "%c_%d", "xy"[axis], count);
            /* The exact name goes first, as OpenFace has both x_0 and X_0. */
            columns[axis] = mx_sheet_find_column(sheet, name);
            if (columns[axis] < 0) columns[axis] = mx_sheet_find_any(sheet, name);
        }
        if (columns[0] < 0 && columns[1] < 0) break;
        if (columns[0] < 0 || columns[1] < 0)
            return mx_fail(error, MX_ERROR_INPUT, "the header has no column %c_%d",
                           columns[0] < 0 ? 'x' : 'y', count);
        if (count < MAX_POINTS) memcpy(parser->point_columns[count], columns, sizeof columns);
    }
    parser->point_count = count;
    if (count == 5 || count == 68 || count == 81 || count == 468 || count == MAX_POINTS)
        return true;
    return mx_fail(error, MX_ERROR_INPUT,
                   "expected 5, 68, 81, 468 or 478 landmarks, but the header has %d", count);
}

/* Tools mark a frame without a face by cells that are all empty, or all NaN. */
static bool has_points(const landmark_parser *parser) {
    for (int at = 0; at < 2 * parser->point_count; at++) {
        const char *cell = mx_sheet_cell(parser->sheet, parser->point_columns[at / 2][at % 2]);
        if (*cell && strcasecmp(cell, "nan") != 0 && strcasecmp(cell, "na") != 0) return true;
    }
    return false;
}

static bool shows_the_face(landmark_parser *parser, bool *shows, mx_error *error) {
    double success = 1, face = 0;
    if ((parser->openface &&
         !mx_sheet_number(parser->sheet, parser->success_column, &success, error)) ||
        (parser->face_column >= 0 &&
         !mx_sheet_number(parser->sheet, parser->face_column, &face, error)))
        return false;
    if (parser->count == 0) parser->face = face;
    *shows = success != 0 && face == parser->face && has_points(parser);
    return true;
}

/* `reach` is the largest coordinate's size. */
static bool read_points(const landmark_parser *parser, mx_point *points, double *reach,
                        mx_error *error) {
    *reach = 0;
    for (int point = 0; point < parser->point_count; point++) {
        double x, y;
        if (!mx_sheet_number(parser->sheet, parser->point_columns[point][0], &x, error) ||
            !mx_sheet_number(parser->sheet, parser->point_columns[point][1], &y, error))
            return false;
        *reach = fmax(*reach, fmax(fabs(x), fabs(y)));
        if (*reach > MAX_COORDINATE)
            return mx_fail(error, MX_ERROR_INPUT,
                           "landmark %d, at %g, %g, is far outside any picture", point, x, y);
        points[point] = (mx_point){(float)x, (float)y};
    }
    if (*reach == 0 || *reach > MAX_FRACTION) return true;
    return mx_fail(error, MX_ERROR_INPUT,
                   "expected landmarks in pixels, but these are fractions; multiply them by the "
                   "picture's width and height");
}

static bool read_row(landmark_parser *parser, mx_error *error) {
    int64_t frame = 0;
    bool shows;
    if (!mx_sheet_check_width(parser->sheet, error) ||
        !mx_sheet_frame_number(parser->sheet, parser->frame_column, &frame, error) ||
        !shows_the_face(parser, &shows, error))
        return false;
    /* A file that has a frame 0 only looks like OpenFace's. */
    parser->counts_from_0 |= frame == 0;
    parser->rows_seen++;
    if (!shows) return true;

    landmark_row *rows =
        mx_grow(parser->rows, &parser->rows_capacity, parser->count + 1, sizeof *rows, error);
    if (!rows) return false;
    parser->rows = rows;
    mx_point *points = mx_grow(parser->points, &parser->points_capacity, parser->count + 1,
                               (size_t)parser->point_count * sizeof *points, error);
    if (!points) return false;
    parser->points = points;
    double reach;
    if (!read_points(parser, points + parser->count * parser->point_count, &reach, error))
        return false;
    rows[parser->count] = (landmark_row){frame, mx_sheet_row(parser->sheet), (int)parser->count};
    parser->count += reach > 0; /* a row of zeros has no face either */
    return true;
}

static int compare_rows(const void *first, const void *second) {
    const landmark_row *left = first, *right = second;
    if (left->frame != right->frame) return left->frame < right->frame ? -1 : 1;
    return left->row - right->row;
}

static bool put_in_order(landmark_parser *parser, mx_landmark_file *file, mx_error *error) {
    if (parser->count == 0)
        return mx_fail(error, MX_ERROR_NO_FACE, "no row has a face's landmarks");
    qsort(parser->rows, parser->count, sizeof *parser->rows, compare_rows);
    size_t points = (size_t)parser->point_count;
    *file = (mx_landmark_file){.point_count = parser->point_count,
                               .row_count = (int)parser->count,
                               .counts_places = parser->openface,
                               .serves_all = parser->rows_seen == 1};
    file->frames = mx_allocate(parser->count, sizeof *file->frames, error);
    file->points = mx_allocate(parser->count, points * sizeof *file->points, error);
    if (!file->frames || !file->points) return false;
    for (size_t at = 0; at < parser->count; at++) {
        const landmark_row *row = &parser->rows[at];
        if (at > 0 && row->frame == row[-1].frame)
            return mx_fail(error, MX_ERROR_INPUT,
                           "rows %d and %d are both for frame %lld; keep one face to a file",
                           row[-1].row, row->row, (long long)row->frame);
        file->frames[at] = row->frame - (parser->openface && !parser->counts_from_0);
        memcpy(file->points + at * points, parser->points + (size_t)row->index * points,
               points * sizeof *file->points);
    }
    return true;
}

static bool parse(landmark_parser *parser, const char *path, mx_landmark_file *file,
                  mx_error *error) {
    if (!find_columns(parser, error)) return mx_fail_in(error, "%s", path);
    for (bool ended; mx_sheet_next(parser->sheet, &ended, error);) {
        if (ended) return put_in_order(parser, file, error) || mx_fail_in(error, "%s", path);
        if (!read_row(parser, error)) return mx_sheet_fail_in_row(parser->sheet, error);
    }
    return false;
}

bool mx_landmark_file_read(const char *path, mx_landmark_file *file, mx_error *error) {
    static const char *const REQUIRED[] = {"frame", "x_0", "y_0", NULL};
    *file = (mx_landmark_file){0};
    landmark_parser parser = {0};
    bool read =
        mx_sheet_open(path, REQUIRED, &parser.sheet, error) && parse(&parser, path, file, error);
    mx_sheet_close(parser.sheet);
    mx_free(parser.rows);
    mx_free(parser.points);
    if (!read) mx_landmark_file_free(file);
    return read;
}

void mx_landmark_file_free(mx_landmark_file *file) {
    mx_free(file->frames);
    mx_free(file->points);
    *file = (mx_landmark_file){0};
}

static int compare_frames(const void *first, const void *second) {
    int64_t left = *(const int64_t *)first, right = *(const int64_t *)second;
    return (left > right) - (left < right);
}

const mx_point *mx_landmark_file_find(const mx_landmark_file *file, int64_t frame) {
    if (file->serves_all || file->row_count == 0) return file->points;
    const int64_t *found =
        bsearch(&frame, file->frames, (size_t)file->row_count, sizeof frame, compare_frames);
    return found ? file->points + (found - file->frames) * file->point_count : NULL;
}

void mx_landmark_file_write_header(FILE *stream, int point_count) {
    fputs("frame", stream);
    for (int point = 0; point < point_count; point++) fprintf(stream, ",x_%d,y_%d", point, point);
    fputc('\n', stream);
}

void mx_landmark_file_write_row(FILE *stream, int64_t frame, const mx_point *points,
                                int point_count) {
    fprintf(stream, "%lld", (long long)frame);
    for (int point = 0; point < point_count; point++)
        fprintf(stream, ",%.2f,%.2f", points[point].x, points[point].y);
    fputc('\n', stream);
}
