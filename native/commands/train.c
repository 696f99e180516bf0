#include "cli/terminal.h"
#include "clips/labels.h"
#include "job/job.h"
#include "system/output.h"

#include <string.h>

enum { OUTPUT = MX_RECIPE_OPTION_COUNT, DESCRIPTION };

static const mx_option OPTIONS[] = {
#include "job/recipe_options.def"
    [OUTPUT] = MX_OUTPUT_OPTION("MODEL", "the model file to write"),
    [DESCRIPTION] = {.name = "description",
                     .type = MX_OPTION_TEXT,
                     .value = "TEXT",
                     .help = "what the clips are, for `info` (default: the manifest's name)"},
};

static bool check_usage(const mx_value *values, mx_error *error) {
    if (values[DESCRIPTION].given && strlen(values[DESCRIPTION].text) >= MX_DESCRIPTION_SIZE)
        return mx_fail(error, MX_ERROR_ARGUMENT, "--description may have up to %d bytes, got %zu",
                       MX_DESCRIPTION_SIZE - 1, strlen(values[DESCRIPTION].text));
    return true;
}

static void summarise(const mx_model *model, const char *path, size_t size) {
    const int clips = model->provenance.clips, calibrating = model->provenance.calibration_clips;
    char how[96];
    if (model->method == MX_METHOD_IDSSCNN)
        snprintf(how, sizeof how, "fitted on %d clips and calibrated on %d of other subjects",
                 clips - calibrating, calibrating);
    else
        snprintf(how, sizeof how, "from %d clips", clips);
    if (calibrating == 0)
        mx_note("No subject can be spared for calibration, so probabilities may be too sure");
    mx_note("Wrote %s (%.1f MB): %s with the head %s, %d classes and %d action units, %s", path,
            (double)size / 1e6, mx_method_name(model->method), mx_head_name(model->head),
            model->outputs.class_count, model->outputs.unit_count, how);
}

static bool save(const void *context, mx_model *model, mx_error *error) {
    const mx_arguments *arguments = context;
    const mx_value *values = arguments->values;
    mx_provenance *provenance = &model->provenance;
    snprintf(provenance->description, sizeof provenance->description, "%s",
             values[DESCRIPTION].given ? values[DESCRIPTION].text
                                       : mx_path_name(arguments->operands[0]));
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool ok = mx_model_write(model, &bytes, &size, error) &&
              mx_output_write(values[OUTPUT].text, bytes, size, error);
    mx_free(bytes);
    if (ok) summarise(model, values[OUTPUT].text, size);
    return ok;
}

static bool warn_of_known_subjects(const mx_job *job, mx_error *error) {
    mx_subject_count subjects;
    if (job->recipe.method != MX_METHOD_FUSED) return true;
    if (!mx_count_subjects(&job->manifest, job->start, true, &subjects, error)) return false;
    if (subjects.trained > 0)
        mx_note(
            "Warning: the starting model was trained on %d of these %d subjects, so its network "
            "will get too much weight, and probabilities will be too sure",
            subjects.trained, subjects.all);
    return true;
}

static bool run(const mx_arguments *arguments, mx_error *error) {
    const char *output = arguments->values[OUTPUT].text;
    if (!check_usage(arguments->values, error)) return false;
    mx_job job;
    mx_model *model = NULL;
    bool ok = mx_job_open(arguments, &job, error) && mx_output_check(output, error) &&
              warn_of_known_subjects(&job, error) && mx_job_keep_sample(&job, error) &&
              mx_job_expect_fit(&job, job.examples, error) && mx_job_read_clips(&job, error) &&
              mx_fit(job.examples, &job.recipe,
                     &(mx_fit_means){.parallel = job.parallel,
                                     .checkpoints = job.checkpoints,
                                     .device = job.device,
                                     .save = save,
                                     .save_context = arguments},
                     &model, error);
    mx_model_close(model);
    mx_job_close(&job);
    return ok;
}

const mx_command mx_train_command = {
    .name = "train",
    .summary = "Fit a model to labelled clips",
    .operands = "MANIFEST",
    .min_operands = 1,
    .max_operands = 1,
    .details = "MANIFEST is a CSV file with the columns subject, path and label. The labels none\n"
               "and unclassed are no classes: they teach the model what to call uncertain.",
    .example = "microexpr train clips.csv -o mine.gguf --from default",
    MX_OPTIONS(OPTIONS),
    .takes_threads = true,
    .takes_seed = true,
    .run = run,
};
