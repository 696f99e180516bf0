#include "fuzz/support/fuzz.h"

#include "io/manifest.h"

static void check_problem(const mx_error *problem) { succeeded(false, problem); }

static void check_row(const mx_manifest *manifest, const mx_manifest_row *row) {
    require(*row->subject && *row->label && *row->path);
    require(row->apex == MX_NO_FRAME || row->apex >= row->onset);
    require(row->offset == MX_NO_FRAME || (row->offset >= row->apex && row->offset >= row->onset));
    require(row->fps == 0 || (row->fps >= MX_MIN_FPS && row->fps <= MX_MAX_FPS));
    for (int column = 0; column < manifest->column_count; column++)
        require(strlen(mx_manifest_cell(row, column)) < 1 << 20);
}

/* The seeds' rows name the manifest itself as their clip, since that file exists. */
void fuzz_manifest(fuzz_input input) {
    mx_manifest manifest;
    mx_error error = {0};
    mx_problem_handler *handler = is_one_in(4, input) ? NULL : check_problem;
    if (!succeeded(mx_manifest_read(save_as("m", input), handler, &manifest, &error), &error))
        return;
    require(manifest.count > 0);
    for (int i = 0; i < manifest.count; i++) check_row(&manifest, &manifest.rows[i]);
    mx_manifest_free(&manifest);
}
