#include "cli/command.h"
#include "cli/progress.h"
#include "io/reader.h"
#include "io/upright.h"
#include "io/video_writer.h"
#include "motion/evm.h"
#include "system/file.h"

#include <inttypes.h>

enum { OUTPUT, FACTOR, LOW_HZ, HIGH_HZ, FPS };

#define HZ_OPTION(option, default_hz, words)                                                       \
    {.name = (option),                                                                             \
     .type = MX_OPTION_NUMBER,                                                                     \
     .value = "HZ",                                                                                \
     .fallback = (default_hz),                                                                     \
     .min = MX_EVM_MIN_HZ,                                                                         \
     .max = MX_EVM_MAX_HZ,                                                                         \
     .help = (words)}

static const mx_option OPTIONS[] = {
    [OUTPUT] = MX_OUTPUT_OPTION("FILE.mp4", "the video to write"),
    [FACTOR] = {.name = "factor",
                .type = MX_OPTION_NUMBER,
                .value = "N",
                .fallback = "20",
                .min = 0,
                .max = MX_EVM_MAX_FACTOR,
                .help = "how many times a change in the band is added to the picture"},
    [LOW_HZ] = HZ_OPTION("low", "1", "the lower edge of the band to magnify"),
    [HIGH_HZ] = HZ_OPTION("high", "5", "the upper edge of the band to magnify"),
    [FPS] = MX_FPS_OPTION,
};

typedef struct {
    mx_reader *reader;
    mx_video_writer *writer;
    mx_sampler *sampler;
    mx_evm *evm;
    mx_plane planes[MX_RGB];
    uint8_t *rgba;
} magnifier;

static void close_magnifier(magnifier *job) {
    mx_reader_close(job->reader);
    mx_video_writer_close(job->writer);
    mx_sampler_close(job->sampler);
    mx_evm_close(job->evm);
    for (int c = 0; c < MX_RGB; c++) mx_plane_free(&job->planes[c]);
    mx_free(job->rgba);
}

static bool open_files(magnifier *job, const mx_arguments *arguments, mx_error *error) {
    mx_reader_settings reading = {.fps = arguments->values[FPS].number,
                                  .threads = arguments->threads};
    if (!mx_reader_open(arguments->operands[0], &reading, &job->reader, error)) return false;
    /* A coarser quantiser would smooth away the very changes that are to be seen. */
    mx_video_settings writing = {.quantiser = MX_VIDEO_BEST, .fps = mx_reader_fps(job->reader)};
    return mx_video_writer_open(arguments->values[OUTPUT].text, &writing, &job->writer, error);
}

static bool prepare_for_size(magnifier *job, const mx_value *values, mx_size size,
                             mx_error *error) {
    mx_evm_settings settings = mx_default_evm_settings(size.width, size.height, MX_RGB);
    settings.factor = (float)values[FACTOR].number;
    settings.low_hz = (float)values[LOW_HZ].number;
    settings.high_hz = (float)values[HIGH_HZ].number;
    if (!mx_evm_open(&settings, &job->evm, error)) return false;
    for (int c = 0; c < MX_RGB; c++)
        if (!mx_plane_allocate(&job->planes[c], size.width, size.height, error)) return false;
    job->rgba = mx_allocate((size_t)size.width * (size_t)size.height, 4, error);
    return job->rgba && mx_sampler_open(settings.simd, &job->sampler, error);
}

static bool magnify_frame(magnifier *job, const mx_arguments *arguments, const mx_frame *frame,
                          mx_error *error) {
    if (!job->evm && !prepare_for_size(job, arguments->values, mx_frame_upright_size(frame), error))
        return false;
    if (!mx_upright_planes(job->sampler, frame, MX_RGB, job->planes, error))
        return mx_fail_in(error, "%s, frame %" PRId64, arguments->operands[0],
                          mx_reader_frame_number(job->reader));
    mx_evm_push(job->evm, job->planes, frame->ms);
    mx_evm_render(job->evm, job->planes, job->planes);
    mx_pack_rgba(job->planes, job->rgba);
    mx_frame magnified = mx_rgba_frame(job->rgba, job->planes->width, job->planes->height);
    magnified.ms = frame->ms;
    return mx_video_writer_push(job->writer, &magnified, error);
}

static bool magnify_all(magnifier *job, const mx_arguments *arguments, mx_error *error) {
    mx_progress progress;
    mx_progress_start(&progress, "Magnifying", mx_reader_estimate_count(job->reader));
    const mx_frame *frame;
    bool ok;
    while ((ok = mx_reader_next(job->reader, &frame, error)) && frame &&
           (ok = magnify_frame(job, arguments, frame, error)))
        mx_progress_add(&progress, 1);
    mx_progress_finish(&progress);
    return ok && mx_video_writer_finish(job->writer, error);
}

static bool run(const mx_arguments *arguments, mx_error *error) {
    magnifier job = {0};
    bool ok = open_files(&job, arguments, error) && magnify_all(&job, arguments, error);
    close_magnifier(&job);
    return ok;
}

const mx_command mx_magnify_command = {
    .name = "magnify",
    .summary = "Make small movements visible, by Eulerian video magnification",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .details = "INPUT is a video, a folder of frames, or - for Y4M on standard input. The whole\n"
               "picture is magnified, camera shake too. The result is upright, keeps the input's\n"
               "timing, and has no sound.",
    .example = "microexpr magnify clip.mp4 -o magnified.mp4 --factor 10",
    MX_OPTIONS(OPTIONS),
    .takes_threads = true,
    .run = run,
};
