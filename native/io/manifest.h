/* A CSV file with a row for each labelled clip. docs/formats.md describes it. */
#ifndef MX_IO_MANIFEST_H
#define MX_IO_MANIFEST_H

#include "io/action_units.h"

enum { MX_MAX_MANIFEST_ROWS = 1000000, MX_NO_FRAME = -1 };

typedef struct {
    int row;                     /* as a spreadsheet numbers it, for messages */
    const char *subject;         /* in lower case; a number has no leading zeros, so 01 is 1 */
    const char *label;           /* in lower case */
    const char *dataset, *clip;  /* "" when not given; the first is in lower case */
    const char *path;            /* ready to open; it existed when the manifest was read */
    const char *landmarks;       /* the same, or NULL */
    int64_t onset, apex, offset; /* frame numbers in that order, each of which may be MX_NO_FRAME */
    double fps;                  /* 0 when not given */
    mx_action_units action_units;
    const char *const *cells; /* for mx_manifest_cell */
    int cell_count;
} mx_manifest_row;

typedef struct {
    mx_manifest_row *rows;
    int count;                  /* at least 1 */
    const char *const *columns; /* their names, in lower case */
    int column_count;
} mx_manifest;

/* Takes each problem of a file, such as "clips.csv, row 14: ..". mx_print_error is one. */
typedef void mx_problem_handler(const mx_error *problem);

/* Hands every faulty row's problem to `on_problem`, then fails with their count. If `on_problem` is
 * NULL, it fails with the first. */
bool mx_manifest_read(const char *path, mx_problem_handler *on_problem, mx_manifest *manifest,
                      mx_error *error);
/* Drops the other rows. */
void mx_manifest_keep(mx_manifest *manifest, const bool *kept);
void mx_manifest_free(mx_manifest *manifest);
/* The column with this name, in any letter case; or -1. */
int mx_manifest_find_column(const mx_manifest *manifest, const char *name);
/* The text of any column, known or not; "" for column -1. */
const char *mx_manifest_cell(const mx_manifest_row *row, int column);
/* Whether they name the same clip and the same landmarks, as the events of one recording do. */
bool mx_rows_share_files(const mx_manifest_row *first, const mx_manifest_row *second);

#endif
