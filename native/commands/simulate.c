#include "simulate/simulate.h"

#include "cli/command.h"
#include "io/manifest.h"
#include "system/pool.h"

enum {
    RIG,
    PORTRAITS,
    OUTPUT,
    COUNT,
    VIDEO_SHARE,
    HOLD_OUT,
    HOLD_OUT_SHARE,
    HELD_OUT_COUNT,
    RECORDINGS,
    SECONDS,
    CALM,
    FPS,
};

static const mx_option OPTIONS[] = {
    [RIG] = {.name = "rig",
             .type = MX_OPTION_TEXT,
             .value = "DIR",
             .required = true,
             .help = "the folder of ICT-FaceKit"},
    [PORTRAITS] = {.name = "portraits",
                   .type = MX_OPTION_TEXT,
                   .value = "DIR",
                   .required = true,
                   .help = "a folder with a photograph of each person; may be repeated"},
    [OUTPUT] = MX_OUTPUT_OPTION("DIR", "the folder for the clips and manifest.csv"),
    [COUNT] = {.name = "count",
               .type = MX_OPTION_INTEGER,
               .value = "N",
               .max = MX_MAX_MANIFEST_ROWS,
               .help = "how many to make: 1000 clips or 10 recordings unless given"},
    [VIDEO_SHARE] = {.name = "video-share",
                     .type = MX_OPTION_NUMBER,
                     .value = "SHARE",
                     .max = 1,
                     .fallback = "0.05",
                     .help = "of clips; the others are just onset and apex"},
    [HOLD_OUT] = {.name = "hold-out",
                  .type = MX_OPTION_TEXT,
                  .value = "SUBJECTS",
                  .help = "people for held-out.csv alone, such as faces/ann,faces/bo"},
    [HOLD_OUT_SHARE] = {.name = "hold-out-share",
                        .type = MX_OPTION_NUMBER,
                        .value = "SHARE",
                        .max = 1,
                        .help = "holds out this share of each folder's other people"},
    [HELD_OUT_COUNT] = {.name = "held-out-count",
                        .type = MX_OPTION_INTEGER,
                        .value = "N",
                        .max = MX_MAX_MANIFEST_ROWS,
                        .help = "how many to make of them: a fifth of --count unless given"},
    [RECORDINGS] = {.name = "recordings", .help = "make long videos with many expressions each"},
    [SECONDS] = {.name = "seconds",
                 .type = MX_OPTION_NUMBER,
                 .value = "N",
                 .min = 1,
                 .max = 3600,
                 .fallback = "60",
                 .help = "the length of a recording"},
    [CALM] = {.name = "calm",
              .help = "recordings with one clear micro-expression and nothing else"},
    [FPS] = {.name = "fps",
             .type = MX_OPTION_NUMBER,
             .value = "N",
             .min = MX_MIN_FPS,
             .max = MX_MAX_FPS,
             .help = "the rate of videos; it does not change what happens in them"},
};

static bool gather_people(const mx_value *values, sim_people *people, mx_error *error) {
    for (int i = 0; i < values[PORTRAITS].count; i++) {
        if (!sim_people_add_folder(people, values[PORTRAITS].texts[i], error)) return false;
    }
    if (values[HOLD_OUT].given && !sim_people_hold_out(people, values[HOLD_OUT].text, error))
        return false;
    sim_people_hold_out_share(people, values[HOLD_OUT_SHARE].number);
    return true;
}

static sim_order order_of(const mx_arguments *arguments) {
    const mx_value *values = arguments->values;
    int usual_count = values[RECORDINGS].given ? 10 : 1000;
    int count = values[COUNT].given ? values[COUNT].integer : usual_count;
    int usual_held_out =
        values[HOLD_OUT].given || values[HOLD_OUT_SHARE].given ? (count + 4) / 5 : 0;
    return (sim_order){.takes = {.seed = arguments->seed,
                                 .recordings = values[RECORDINGS].given,
                                 .calm = values[CALM].given,
                                 .recording_ms = 1000 * values[SECONDS].number,
                                 .fps = values[FPS].number,
                                 .video_share = (float)values[VIDEO_SHARE].number},
                       .counts = {count, values[HELD_OUT_COUNT].given
                                             ? values[HELD_OUT_COUNT].integer
                                             : usual_held_out},
                       .folder = values[OUTPUT].text};
}

static bool run(const mx_arguments *arguments, mx_error *error) {
    const mx_value *values = arguments->values;
    sim_order order = order_of(arguments);
    if (!values[RECORDINGS].given && (values[SECONDS].given || values[CALM].given))
        return mx_fail(error, MX_ERROR_ARGUMENT, "--seconds and --calm need --recordings");
    if (order.counts[0] + order.counts[1] == 0)
        return mx_fail(error, MX_ERROR_ARGUMENT, "--count 0 needs a --held-out-count above 0");
    sim_people people = {0};
    sim_rig *rig = NULL;
    mx_finder *finder = NULL;
    mx_parallel parallel = {0};
    bool ok = gather_people(values, &people, error) &&
              sim_rig_read(values[RIG].text, &rig, error) &&
              mx_finder_open_default(&finder, error) &&
              mx_pool_open(arguments->threads, &parallel, error);
    order.people = &people;
    order.rig = rig;
    order.finder = finder;
    ok = ok && sim_simulate(&order, &parallel, error);
    mx_pool_close(&parallel);
    mx_finder_close(finder);
    mx_free(rig);
    sim_people_free(&people);
    return ok;
}

const mx_command mx_simulate_command = {
    .name = "simulate",
    .summary = "Render labelled clips by moving portraits with a face rig",
    .operands = "",
    .details = "The same seed gives the same files at any number of threads.",
    .example =
        "microexpr simulate --rig ICT-FaceKit --portraits faces -o clips --hold-out-share 0.2\n"
        "microexpr simulate --rig ICT-FaceKit --portraits faces -o long --recordings",
    MX_OPTIONS(OPTIONS),
    .takes_threads = true,
    .takes_seed = true,
    .run = run,
};
