#include "cli/command.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "face/finder.h"
#include "io/landmark_file.h"
#include "io/reader.h"
#include "system/output.h"

#include <inttypes.h>

enum { OUTPUT };

static const mx_option OPTIONS[] = {
    [OUTPUT] = MX_OUTPUT_OPTION("FILE.csv", "the landmark file to write"),
};

static bool write_rows(mx_reader *reader, mx_search *search, FILE *stream, mx_totals *totals,
                       mx_error *error) {
    mx_progress progress;
    mx_progress_start(&progress, "Finding landmarks", mx_reader_estimate_count(reader));
    mx_landmark_file_write_header(stream, MX_MESH_POINTS);
    mx_mesh mesh = {0};
    const mx_frame *frame;
    bool ok;
    while ((ok = mx_reader_next(reader, &frame, error)) && frame) {
        ok = mx_search_follow(search, frame, &mesh, error);
        if (!ok) break;
        if (mx_mesh_has_face(&mesh)) {
            mx_landmark_file_write_row(stream, totals->frames, mesh.points, MX_MESH_POINTS);
            totals->frames_with_face++;
        }
        totals->frames++;
        mx_progress_add(&progress, 1);
    }
    mx_progress_finish(&progress);
    return ok;
}

static bool check_face(const char *input, mx_totals totals, mx_error *error) {
    if (totals.frames_with_face > 0) return true;
    return mx_fail(error, MX_ERROR_NO_FACE,
                   "%s: no face was found in any of its %" PRId64 " frames; use a clip in which a "
                   "face is upright, well lit and turned towards the camera",
                   input, totals.frames);
}

static bool run(const mx_arguments *arguments, mx_error *error) {
    const char *input = arguments->operands[0], *path = arguments->values[OUTPUT].text;
    mx_reader_settings settings = {
        .untimed = true, .allow_one_picture = true, .threads = arguments->threads};
    mx_reader *reader = NULL;
    mx_finder *finder = NULL;
    mx_search *search = NULL;
    mx_output output = {0};
    mx_totals totals = {0};
    bool ok = mx_reader_open(input, &settings, &reader, error) &&
              mx_finder_open_default(&finder, error) &&
              mx_search_open(finder, mx_best_simd(), &search, error) &&
              mx_output_open(path, &output, error) &&
              write_rows(reader, search, output.stream, &totals, error) &&
              check_face(input, totals, error) && mx_output_commit(&output, error);
    mx_output_discard(&output);
    mx_search_close(search);
    mx_finder_close(finder);
    mx_reader_close(reader);
    if (ok)
        mx_note("Found a face in %" PRId64 " of %" PRId64 " frames.", totals.frames_with_face,
                totals.frames);
    return ok;
}

const mx_command mx_landmarks_command = {
    .name = "landmarks",
    .summary = "Write a face's 468 landmarks in each frame to a CSV file",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .details = "INPUT is a video, a folder of frames, or - for Y4M on standard input.\n"
               "The columns are frame, x_0, y_0, x_1, y_1, .., in pixels of the upright picture.\n"
               "Frames count from 0, and one without a face has no row. Of several faces, the\n"
               "largest is taken, and followed until it is lost.",
    .example = "microexpr landmarks clip.mp4 -o clip.csv",
    MX_OPTIONS(OPTIONS),
    .takes_threads = true,
    .run = run,
};
