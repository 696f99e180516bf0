#include "analysis/batch.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/model_option.h"
#include "cli/terminal.h"
#include "clips/labels.h"
#include "io/protection.h"
#include "io/spelling.h"
#include "report/evaluation.h"
#include "report/html.h"
#include "report/survey.h"
#include "system/pool.h"

enum {
    MODEL,
    BACKBONES,
    JSON,
    BY,
    HEAD,
    ROUTE,
    APPEARANCE_WEIGHT,
    SPOTTING,
    SENSITIVITY,
    REPORT,
    PREDICTIONS
};

static const mx_option OPTIONS[] = {
    [MODEL] = MX_MODEL_OPTION,
    [BACKBONES] = MX_BACKBONES_OPTION,
    [JSON] = MX_JSON_OPTION,
    [BY] = MX_BY_OPTION,
    [HEAD] = {.name = "head",
              .type = MX_OPTION_CHOICE,
              .value = "xgboost|softmax|svm",
              .help = "what names the class (default: the model's own)"},
    [ROUTE] = {.name = "route",
               .type = MX_OPTION_CHOICE,
               .value = "full|flow|coarse",
               .fallback = "full",
               .help = "show clips whole, as flow only, or as coarse flow files"},
    [APPEARANCE_WEIGHT] = {.name = "appearance-weight",
                           .type = MX_OPTION_NUMBER,
                           .value = "W",
                           .max = 1,
                           .help = "try another weight than the model's own"},
    [SPOTTING] = {.name = "spotting",
                  .help = "the rows are events in long recordings: score the finding of them"},
    [SENSITIVITY] = MX_SENSITIVITY_OPTION,
    [REPORT] = MX_REPORT_OPTION,
    [PREDICTIONS] = MX_PREDICTIONS_OPTION,
};

static bool check_usage(const mx_value *values, mx_error *error) {
    if (values[SPOTTING].given &&
        (values[BY].given || values[ROUTE].given || values[PREDICTIONS].given))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "--by, --route and --predictions are for clips, not --spotting");
    if (values[SENSITIVITY].given && !values[SPOTTING].given)
        return mx_fail(error, MX_ERROR_ARGUMENT, "--sensitivity needs --spotting");
    return !values[JSON].given || mx_json_check(error);
}

static bool adjust_model(const mx_value *values, mx_model *model, mx_error *error) {
    if (values[HEAD].given) {
        mx_head head = (mx_head)values[HEAD].integer;
        bool has_softmax = model->method == MX_METHOD_IDSSCNN;
        if (head != model->head && !(head == MX_HEAD_SOFTMAX && has_softmax))
            return mx_fail(error, MX_ERROR_INPUT, "the model has no %s head, only %s",
                           mx_head_name(head), mx_head_name(model->head));
        model->head = head;
    }
    if (values[APPEARANCE_WEIGHT].given && !mx_model_has_stream(model, MX_STREAM_SPATIAL))
        mx_note("The model sees no appearance, so --appearance-weight changes nothing");
    if (values[APPEARANCE_WEIGHT].given)
        model->appearance_weight = (float)values[APPEARANCE_WEIGHT].number;
    if (values[ROUTE].integer != MX_ROUTE_FULL && !mx_model_has_stream(model, MX_STREAM_TEMPORAL))
        return mx_fail(error, MX_ERROR_INPUT,
                       "--route %s needs a flow stream, but the model sees only appearance",
                       values[ROUTE].text);
    return true;
}

static mx_backbone_choice backbones_of(const mx_value *values) {
    return (mx_backbone_choice){.list = values[BACKBONES].text, .model_path = values[MODEL].text};
}

static mx_pipeline pipeline_of(const mx_model *model, mx_route route, const mx_manifest *manifest) {
    const bool has_frames = mx_count_flow_files(manifest) < manifest->count;
    bool appearance = mx_model_has_stream(model, MX_STREAM_SPATIAL) &&
                      model->appearance_weight > 0 && route == MX_ROUTE_FULL && has_frames;
    return (mx_pipeline){
        .method = mx_method_name(model->method),
        .head = mx_head_name(model->head),
        .streams = mx_streams_name(appearance, mx_model_has_stream(model, MX_STREAM_TEMPORAL)),
        .has_cbam = mx_model_has_attention(model),
    };
}

static void add_settings(mx_evaluation *evaluation, const mx_arguments *arguments) {
    const mx_provenance *provenance = &evaluation->model->provenance;
    const mx_value *model = &arguments->values[MODEL];
    mx_list_setting(&evaluation->settings, "manifest", "%s", arguments->operands[0]);
    mx_list_setting(&evaluation->settings, "model", "%s", model->given ? model->text : "default");
    mx_list_setting(&evaluation->settings, "recipe", "%s", provenance->recipe.text);
    mx_list_setting(&evaluation->settings, "seed", "%s", provenance->seed.text);
}

static void warn_of_known_subjects(int known, int subjects) {
    if (known > 0)
        mx_note(
            "Warning: %d of these %d subjects have the names of ones that the model was trained "
            "on, so the figures may flatter it; crossval tests on unseen people",
            known, subjects);
}

static bool report(const mx_evaluation *evaluation, const mx_value *values, FILE *page,
                   mx_error *error) {
    if (values[PREDICTIONS].given &&
        !mx_evaluation_write_csv(evaluation, values[PREDICTIONS].text, error))
        return false;
    if (page) mx_write_evaluation_sections(page, evaluation);
    warn_of_known_subjects(evaluation->trained_subjects, evaluation->subjects);
    if (values[JSON].given) return mx_evaluation_print_json(evaluation, error);
    mx_evaluation_print(evaluation);
    return true;
}

static bool score(const mx_arguments *arguments, const mx_manifest *manifest, const mx_model *model,
                  FILE *page, mx_error *error) {
    const mx_value *values = arguments->values;
    const char *path = arguments->operands[0];
    if (!mx_check_labels(manifest, path, &model->outputs, error) ||
        (!mx_model_has_stream(model, MX_STREAM_TEMPORAL) &&
         !mx_require_frames(manifest, path, error)) ||
        (values[PREDICTIONS].given && !mx_output_check(values[PREDICTIONS].text, error)))
        return false;
    mx_prediction *predictions = mx_allocate((size_t)manifest->count, sizeof *predictions, error);
    mx_evaluation evaluation = {.manifest = manifest,
                                .model = model,
                                .route = (mx_route)values[ROUTE].integer,
                                .predictions = predictions};
    evaluation.pipeline = pipeline_of(model, evaluation.route, manifest);
    const mx_model_searches searches = mx_searches_of(model);
    evaluation.searches = (mx_searches){&model->backbones, &searches, 1};
    add_settings(&evaluation, arguments);
    mx_backbone_set *backbones = NULL;
    mx_parallel parallel = {0};
    mx_clip_source source = {manifest, path, model->preprocessing, &parallel};
    bool ok = predictions &&
              (mx_evaluation_add_breakdowns(&evaluation, values[BY].text, error) ||
               mx_fail_in(error, "%s", path)) &&
              mx_backbone_set_find(&model->backbones, backbones_of(values), &backbones, error) &&
              mx_pool_open(arguments->threads, &parallel, error) &&
              mx_predict_rows(&source, (mx_predictor){model, backbones, evaluation.route},
                              predictions, error) &&
              mx_evaluate(&evaluation, error) && report(&evaluation, values, page, error);
    mx_pool_close(&parallel);
    mx_backbone_set_close(backbones);
    mx_evaluation_free(&evaluation);
    mx_free(predictions);
    return ok;
}

static bool score_spotting(const mx_arguments *arguments, const mx_manifest *manifest,
                           const mx_model *model, FILE *page, mx_error *error) {
    const mx_value *values = arguments->values;
    mx_survey survey = {.manifest = manifest,
                        .manifest_path = arguments->operands[0],
                        .model = model,
                        .backbones = backbones_of(values),
                        .settings = mx_default_settings()};
    if (values[SENSITIVITY].given) survey.settings.sensitivity = (float)values[SENSITIVITY].number;
    bool ok = mx_survey_run(&survey, arguments->threads, error) &&
              (!values[JSON].given || mx_survey_print_json(&survey, error));
    if (ok && !values[JSON].given) mx_survey_print(&survey);
    if (ok && page) mx_write_survey_sections(page, &survey);
    if (ok) warn_of_known_subjects(survey.trained_subjects, survey.subjects);
    mx_survey_free(&survey);
    return ok;
}

static bool run(const mx_arguments *arguments, mx_error *error) {
    const mx_value *values = arguments->values;
    mx_model *model;
    if (!check_usage(values, error) || !mx_model_load(values[MODEL].text, &model, error))
        return false;
    mx_manifest manifest;
    bool ok = adjust_model(values, model, error) &&
              mx_manifest_read(arguments->operands[0], mx_print_error, &manifest, error);
    if (ok) {
        const char *page_path = values[REPORT].text;
        mx_output page = {0};
        ok = mx_protect_rows(&manifest, error) && mx_warn_of_alike_labels(&manifest, error) &&
             (!page_path ||
              mx_page_open(page_path, values[PREDICTIONS].text, "Scores", &page, error)) &&
             (values[SPOTTING].given ? score_spotting : score)(arguments, &manifest, model,
                                                               page.stream, error) &&
             (!page_path || mx_page_commit(&page, error));
        mx_output_discard(&page);
        mx_manifest_free(&manifest);
    }
    mx_model_close(model);
    return ok;
}

const mx_command mx_score_command = {
    .name = "score",
    .summary = "Test a finished model on labelled clips",
    .operands = "MANIFEST",
    .min_operands = 1,
    .max_operands = 1,
    .details =
        "MANIFEST is a CSV file with the columns subject, path and label. Every clip gets a\n"
        "label. Rows labelled none or unclassed are counted apart from the classes.\n"
        "With --spotting, a recording has a row for each event, with its onset and offset; a\n"
        "recording with no event has one row, labelled none.",
    .example = "microexpr score clips.csv --model mine.gguf --by gender",
    MX_OPTIONS(OPTIONS),
    .takes_threads = true,
    .run = run,
};
