/* Landmarks as CSV: ours, and OpenFace's. */
#ifndef MX_IO_LANDMARK_FILE_H
#define MX_IO_LANDMARK_FILE_H

#include "base/error.h"

#include <stdio.h>

typedef struct {
    int point_count;
    int row_count;      /* at least 1; rows without a face are left out */
    int64_t *frames;    /* of each row, rising, from 0 */
    mx_point *points;   /* `point_count` for each row */
    bool counts_places; /* OpenFace's numbers are places in a folder, never those in file names */
    bool serves_all;    /* the file has one row, for the whole clip */
} mx_landmark_file;

bool mx_landmark_file_read(const char *path, mx_landmark_file *file, mx_error *error);
void mx_landmark_file_free(mx_landmark_file *file);
/* The points of a frame, or NULL if it has no row. A file's only row serves every frame. */
const mx_point *mx_landmark_file_find(const mx_landmark_file *file, int64_t frame);

/* To write a file: the header, then a row for each frame that has a face. Frames count from 0. */
void mx_landmark_file_write_header(FILE *stream, int point_count);
void mx_landmark_file_write_row(FILE *stream, int64_t frame, const mx_point *points,
                                int point_count);

#endif
