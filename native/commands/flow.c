#include "base/scalar.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "io/flo.h"
#include "io/image.h"
#include "io/reader.h"
#include "io/upright.h"
#include "motion/estimator.h"
#include "system/output.h"
#include "system/pool.h"

#include <inttypes.h>

enum {
    OUTPUT,
    METHOD,
    COLOUR,
    COLOUR_RANGE,
    SCALE,
    LEVELS,
    WINDOW,
    ITERATIONS,
    NEIGHBOURHOOD,
    SIGMA
};

#define FARNEBACK_OPTION(option, kind, usual, low, high, words)                                    \
    {.name = (option),                                                                             \
     .type = MX_OPTION_##kind,                                                                     \
     .value = "N",                                                                                 \
     .fallback = (usual),                                                                          \
     .min = (low),                                                                                 \
     .max = (high),                                                                                \
     .help = "farneback: " words}

static const mx_option OPTIONS[] = {
    [OUTPUT] = MX_OUTPUT_OPTION("PATH", "the .flo file to write; for one INPUT, a folder"),
    [METHOD] = {.name = "method",
                .type = MX_OPTION_CHOICE,
                .value = MX_FLOW_METHOD_CHOICES,
                .fallback = "tvl1",
                .help = "how to estimate the flow"},
    [COLOUR] = {.name = "colour", .help = "also paint each NAME.flo, as NAME.flo.png"},
    [COLOUR_RANGE] = {.name = "colour-range",
                      .type = MX_OPTION_NUMBER,
                      .value = "PX",
                      .min = 0.01,
                      .max = MX_MAX_FRAME_SIDE,
                      .help = "paint with full colour at PX, not at each flow's longest vector"},
    [SCALE] = FARNEBACK_OPTION("scale", NUMBER, "0.5", MX_FARNEBACK_MIN_SCALE,
                               MX_FARNEBACK_MAX_SCALE, "of each level to the one below"),
    [LEVELS] = FARNEBACK_OPTION("levels", INTEGER, "3", 0, MX_FARNEBACK_MAX_LEVELS,
                                "smaller pictures, for more reach"),
    [WINDOW] = FARNEBACK_OPTION("window", INTEGER, "15", MX_FARNEBACK_MIN_WINDOW,
                                MX_FARNEBACK_MAX_WINDOW, "the side of a square that moves as one"),
    [ITERATIONS] = FARNEBACK_OPTION("iterations", INTEGER, "3", 1, MX_FARNEBACK_MAX_ITERATIONS,
                                    "on each level"),
    [NEIGHBOURHOOD] =
        FARNEBACK_OPTION("neighbourhood", INTEGER, "5", 1, MX_FARNEBACK_MAX_NEIGHBOURHOOD,
                         "the radius of a polynomial's fit"),
    [SIGMA] = FARNEBACK_OPTION("sigma", NUMBER, "1.2", MX_FARNEBACK_MIN_SIGMA,
                               MX_FARNEBACK_MAX_SIGMA, "of the Gaussian that weighs that fit"),
};

/* A lane takes about 85 bytes a pixel. Large frames use fewer threads, to stay near 1.5 GB. */
enum { MAX_PIXELS_AT_ONCE = 1 << 24 };

/* All that one thread needs to find and save one flow. */
typedef struct {
    mx_estimator estimator;
    mx_plane picture;
    mx_flow flow;
    uint8_t *rgba; /* NULL when nothing is painted */
    char path[MX_MAX_PATH];
    bool saved;
    mx_error error;
} flow_lane;

typedef struct {
    const mx_arguments *arguments;
    mx_estimator_settings settings;
    mx_sampler *sampler;
    mx_parallel parallel;
    flow_lane *lanes;
    int lane_count, waiting;
} flow_job;

static void close_job(flow_job *job) {
    for (int i = 0; job->lanes && i < job->lane_count; i++) {
        mx_estimator_close(&job->lanes[i].estimator);
        mx_plane_free(&job->lanes[i].picture);
        mx_flow_free(&job->lanes[i].flow);
        mx_free(job->lanes[i].rgba);
    }
    mx_free(job->lanes);
    mx_pool_close(&job->parallel);
    mx_sampler_close(job->sampler);
}

static bool open_lane(const flow_job *job, const mx_frame *first, flow_lane *lane,
                      mx_error *error) {
    mx_size size = mx_frame_upright_size(first);
    if (!mx_estimator_open(&job->settings, size, &lane->estimator, error) ||
        !mx_plane_allocate(&lane->picture, size.width, size.height, error) ||
        !mx_flow_allocate(&lane->flow, size.width, size.height, error) ||
        !mx_upright_planes(job->sampler, first, MX_GREY, &lane->picture, error))
        return false;
    mx_estimator_set_first(&lane->estimator, &lane->picture);
    const mx_value *values = job->arguments->values;
    if (!values[COLOUR].given && !values[COLOUR_RANGE].given) return true;
    lane->rgba = mx_allocate((size_t)size.width * (size_t)size.height, 4, error);
    return lane->rgba != NULL;
}

static bool start_job(flow_job *job, const mx_frame *first, int threads, mx_error *error) {
    mx_size size = mx_frame_upright_size(first);
    job->lane_count = mx_clamp_int(MAX_PIXELS_AT_ONCE / (size.width * size.height), 1, threads);
    job->lanes = mx_allocate((size_t)job->lane_count, sizeof *job->lanes, error);
    if (!job->lanes || !mx_sampler_open(mx_best_simd(), &job->sampler, error)) return false;
    for (int i = 0; i < job->lane_count; i++)
        if (!open_lane(job, first, &job->lanes[i], error))
            return mx_fail_in(error, "%s", job->arguments->operands[0]);
    return mx_pool_open(job->lane_count, &job->parallel, error);
}

static bool save_painting(const flow_lane *lane, const mx_value *range, mx_error *error) {
    mx_flow_paint(&lane->flow, range->given ? (float)range->number : mx_flow_longest(&lane->flow),
                  lane->rgba);
    mx_frame painting = mx_rgba_frame(lane->rgba, lane->picture.width, lane->picture.height);
    char path[MX_MAX_PATH];
    return mx_path_format(path, error, "%s.png", lane->path) &&
           mx_image_write(path, &painting, error);
}

static void solve_and_save(void *context, int index, int worker) {
    (void)worker;
    const flow_job *job = context;
    flow_lane *lane = &job->lanes[index];
    mx_estimator_solve(&lane->estimator, &lane->picture, &lane->flow);
    lane->saved =
        mx_flo_write(lane->path, (mx_plane[]){lane->flow.u, lane->flow.v}, &lane->error) &&
        (!lane->rgba || save_painting(lane, &job->arguments->values[COLOUR_RANGE], &lane->error));
}

static bool solve_waiting(flow_job *job, mx_error *error) {
    int count = job->waiting;
    job->waiting = 0;
    mx_parallel_for(&job->parallel, solve_and_save, job, count);
    for (int i = 0; i < count; i++) {
        if (job->lanes[i].saved) continue;
        *error = job->lanes[i].error;
        return false;
    }
    return true;
}

static bool solve_pair(flow_job *job, const mx_frame *first, const mx_frame *second,
                       mx_error *error) {
    const char *output = job->arguments->values[OUTPUT].text;
    if (!mx_output_check(output, error) || !start_job(job, first, 1, error)) return false;
    if (!mx_upright_planes(job->sampler, second, MX_GREY, &job->lanes->picture, error))
        return mx_fail_in(error, "%s", job->arguments->operands[1]);
    job->waiting = 1;
    return mx_path_format(job->lanes->path, error, "%s", output) && solve_waiting(job, error);
}

static bool run_on_pair(flow_job *job, mx_error *error) {
    mx_frame first = {0}, second = {0};
    bool ok = mx_image_read(job->arguments->operands[0], &first, error) &&
              mx_image_read(job->arguments->operands[1], &second, error) &&
              solve_pair(job, &first, &second, error);
    mx_image_free(&first);
    mx_image_free(&second);
    return ok;
}

static bool take_frame(flow_job *job, const mx_frame *frame, int64_t number, mx_error *error) {
    flow_lane *lane = &job->lanes[job->waiting++];
    if (!mx_upright_planes(job->sampler, frame, MX_GREY, &lane->picture, error))
        return mx_fail_in(error, "%s, frame %" PRId64, job->arguments->operands[0], number);
    return mx_path_format(lane->path, error, "%s/%06" PRId64 ".flo",
                          job->arguments->values[OUTPUT].text, number) &&
           (job->waiting < job->lane_count || solve_waiting(job, error));
}

/* They are not removed, as they may be another clip's. */
static bool warn_of_other_files(const char *folder, int64_t written, mx_error *error) {
    mx_names names;
    if (!mx_folder_list(folder, &names, error)) return false;
    int64_t others = -written;
    for (int i = 0; i < names.count; i++) others += mx_path_has_extension(names.names[i], ".flo");
    mx_names_free(&names);
    if (others > 0)
        mx_note("Warning: %s also holds %" PRId64 " flow files that are not from this run", folder,
                others);
    return true;
}

/* A reader gives at least two frames, or an error. */
static bool solve_clip(flow_job *job, mx_reader *reader, mx_error *error) {
    const mx_frame *frame;
    if (!mx_reader_next(reader, &frame, error) ||
        !start_job(job, frame, job->arguments->threads, error) ||
        !mx_reader_next(reader, &frame, error) ||
        !mx_folder_create(job->arguments->values[OUTPUT].text, error))
        return false;
    mx_progress progress;
    mx_progress_start(&progress, "Finding flow", mx_reader_estimate_count(reader));
    bool ok = true;
    int64_t written = 0;
    for (; ok && frame; written++) {
        ok = take_frame(job, frame, mx_reader_frame_number(reader), error) &&
             mx_reader_next(reader, &frame, error);
        mx_progress_add(&progress, 1);
    }
    mx_progress_finish(&progress);
    return ok && solve_waiting(job, error) &&
           warn_of_other_files(job->arguments->values[OUTPUT].text, written, error);
}

static bool run_on_clip(flow_job *job, mx_error *error) {
    const char *output = job->arguments->values[OUTPUT].text;
    if (mx_path_has_extension(output, ".flo"))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "one INPUT gives a file for each frame, so -o names a folder, not %s; for "
                       "one file, name two images",
                       output);
    mx_reader *reader = NULL;
    mx_reader_settings settings = {.untimed = true};
    bool ok = mx_reader_open(job->arguments->operands[0], &settings, &reader, error) &&
              solve_clip(job, reader, error);
    mx_reader_close(reader);
    return ok;
}

static bool read_settings(const mx_value *values, mx_estimator_settings *settings,
                          mx_error *error) {
    *settings = mx_default_estimator_settings((mx_flow_method)values[METHOD].integer);
    for (int option = SCALE; option <= SIGMA; option++)
        if (values[option].given && settings->method != MX_FLOW_FARNEBACK)
            return mx_fail(error, MX_ERROR_ARGUMENT, "--%s is Farneback's; add --method farneback",
                           OPTIONS[option].name);
    settings->farneback = (mx_farneback_settings){.scale = (float)values[SCALE].number,
                                                  .levels = values[LEVELS].integer,
                                                  .window = values[WINDOW].integer,
                                                  .iterations = values[ITERATIONS].integer,
                                                  .neighbourhood = values[NEIGHBOURHOOD].integer,
                                                  .sigma = (float)values[SIGMA].number};
    return true;
}

static bool run(const mx_arguments *arguments, mx_error *error) {
    flow_job job = {.arguments = arguments};
    if (!read_settings(arguments->values, &job.settings, error)) return false;
    bool ok = arguments->operand_count == 2 ? run_on_pair(&job, error) : run_on_clip(&job, error);
    close_job(&job);
    return ok;
}

const mx_command mx_flow_command = {
    .name = "flow",
    .summary = "Measure optical flow between two images, or through a clip",
    .operands = "FIRST SECOND | INPUT",
    .min_operands = 1,
    .max_operands = 2,
    .details =
        "FIRST and SECOND are images. INPUT is a video, a folder of frames, or - for Y4M on\n"
        "standard input: the flow from its first frame to each later one is named by that\n"
        "frame's number, as 000001.flo. Flow is in pixels of the upright picture, rightward\n"
        "and downward, in Middlebury's format.",
    .example = "microexpr flow onset.png apex.png -o apex.flo --colour\n"
               "microexpr flow clip.mp4 -o flows --method farneback",
    MX_OPTIONS(OPTIONS),
    .takes_threads = true,
    .run = run,
};
