#include "analysis/batch.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/model_option.h"
#include "cli/terminal.h"
#include "io/protection.h"
#include "report/analysis_page.h"
#include "report/formats.h"
#include "report/html.h"

#include <string.h>

enum { SINGLE, MODEL, BACKBONES, LANDMARKS, FPS, SENSITIVITY, JSON, CSV, REPORT };

static const mx_option OPTIONS[] = {
    [SINGLE] = {.name = "single",
                .help = "take each input as one expression that starts at its first frame"},
    [MODEL] = MX_MODEL_OPTION,
    [BACKBONES] = MX_BACKBONES_OPTION,
    [LANDMARKS] = MX_LANDMARKS_OPTION,
    [FPS] = MX_FPS_OPTION,
    [SENSITIVITY] = MX_SENSITIVITY_OPTION,
    [JSON] = {.name = "json", .help = "print a line of JSON for each input"},
    [CSV] = {.name = "csv", .help = "print a CSV row for each event"},
    [REPORT] = MX_REPORT_OPTION,
};

typedef struct {
    const mx_arguments *arguments;
    mx_output page; /* open with --report */
    int failures;
    mx_error last_failure;
} printer;

static bool check_usage(const mx_arguments *arguments, mx_error *error) {
    const mx_value *values = arguments->values;
    if (values[JSON].given && values[CSV].given)
        return mx_fail(error, MX_ERROR_ARGUMENT, "give --json or --csv, not both");
    if (values[LANDMARKS].given && arguments->operand_count > 1)
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "--landmarks describes one input, but %d were given; run each on its own",
                       arguments->operand_count);
    int piped = 0;
    for (int index = 0; index < arguments->operand_count; index++)
        piped += strcmp(arguments->operands[index], "-") == 0;
    if (piped > 1)
        return mx_fail(error, MX_ERROR_ARGUMENT, "standard input can be read once; give one -");
    return (!values[JSON].given || mx_json_check(error)) &&
           (!values[REPORT].given || mx_exhibit_check(error));
}

static bool print_analysis(void *context, int index, const mx_analysis *analysis, mx_error *error) {
    printer *self = context;
    const mx_value *values = self->arguments->values;
    if (mx_analysis_failed(analysis)) {
        self->failures++;
        self->last_failure = analysis->error;
        if (self->arguments->operand_count > 1) mx_print_error(&analysis->error);
    }
    if (self->page.stream) mx_write_analysis_section(self->page.stream, analysis, index + 1);
    if (values[JSON].given) return mx_print_json_line(analysis, error);
    if (values[CSV].given) {
        if (index == 0) mx_print_csv_header(analysis->model);
        mx_print_csv_rows(analysis);
    } else if (!mx_analysis_failed(analysis)) {
        if (index > self->failures) putchar('\n');
        mx_print_table(analysis);
    }
    return true;
}

static bool check_failures(const printer *self, mx_error *error) {
    if (self->failures == 0) return true;
    if (self->arguments->operand_count > 1)
        return mx_fail(error, MX_ERROR_INPUT, "%d of the %d inputs could not be analysed",
                       self->failures, self->arguments->operand_count);
    *error = self->last_failure;
    return false;
}

/* A page of nothing but errors does not replace an earlier one. */
static bool finish_page(printer *self, const mx_input_batch *batch, mx_error *error) {
    if (!self->page.stream || self->failures == batch->input_count) return true;
    mx_write_analysis_notes(self->page.stream, batch->model, &batch->settings);
    return mx_page_commit(&self->page, error);
}

/* The page is opened before any input is. */
static bool open_page(const mx_arguments *arguments, mx_output *page, mx_error *error) {
    const mx_value *values = arguments->values;
    for (int index = 0; index < arguments->operand_count; index++)
        if (!mx_protect_input(arguments->operands[index], error)) return false;
    return (!values[LANDMARKS].given || mx_protect_input(values[LANDMARKS].text, error)) &&
           mx_page_open(values[REPORT].text, NULL, "Expressions found", page, error);
}

static bool analyse_inputs(const mx_arguments *arguments, const mx_model *model,
                           const mx_input *inputs, mx_error *error) {
    const mx_value *values = arguments->values;
    printer self = {.arguments = arguments};
    mx_input_batch batch = {
        .model = model,
        .backbones = {.list = values[BACKBONES].text, .model_path = values[MODEL].text},
        .settings = mx_default_settings(),
        .inputs = inputs,
        .input_count = arguments->operand_count,
        .threads = arguments->threads,
        .handle = print_analysis,
        .context = &self};
    batch.settings.evidence = values[REPORT].given;
    batch.settings.single = values[SINGLE].given;
    if (values[SENSITIVITY].given) batch.settings.sensitivity = (float)values[SENSITIVITY].number;
    bool ok = (!values[REPORT].given || open_page(arguments, &self.page, error)) &&
              mx_analyze_batch(&batch, error) && finish_page(&self, &batch, error) &&
              check_failures(&self, error);
    mx_output_discard(&self.page);
    return ok;
}

static bool run(const mx_arguments *arguments, mx_error *error) {
    if (!check_usage(arguments, error)) return false;
    const mx_value *values = arguments->values;
    mx_input *inputs = mx_allocate((size_t)arguments->operand_count, sizeof *inputs, error);
    if (!inputs) return false;
    for (int index = 0; index < arguments->operand_count; index++)
        inputs[index] =
            (mx_input){.path = arguments->operands[index],
                       .reading = {.fps = values[FPS].number, .landmarks = values[LANDMARKS].text}};
    mx_model *model = NULL;
    bool ok = mx_model_load(values[MODEL].text, &model, error) &&
              analyse_inputs(arguments, model, inputs, error);
    mx_model_close(model);
    mx_free(inputs);
    return ok;
}

const mx_command mx_analyze_command = {
    .name = "analyze",
    .summary = "Find the expressions in videos, and name them",
    .operands = "INPUT...",
    .min_operands = 1,
    .max_operands = MX_ANY_COUNT,
    .details = "INPUT is a video, a folder of frames, or - for Y4M on standard input.\n"
               "An event is micro up to 500 ms from onset to offset, and otherwise macro. It is\n"
               "truncated if its end was not seen, and uncertain if it fits no label well.\n"
               "An input that fails does not stop the others; the exit status is then 1.",
    .example = "microexpr analyze interview.mp4 --report interview.html",
    MX_OPTIONS(OPTIONS),
    .takes_threads = true,
    .run = run,
};
