#include "cli/terminal.h"
#include "crossval/outcome.h"
#include "report/evaluation.h"
#include "report/html.h"

#include <stdlib.h>

enum {
    PROTOCOL = MX_RECIPE_OPTION_COUNT,
    FOLDS,
    ABLATE,
    SHARD,
    MERGE,
    BY,
    JSON,
    PREDICTIONS,
    REPORT,
};

static const mx_option OPTIONS[] = {
#include "job/recipe_options.def"
    [PROTOCOL] = {.name = "protocol",
                  .type = MX_OPTION_CHOICE,
                  .value = "loso|kfold|clip-kfold|cross-dataset",
                  .fallback = "loso",
                  .help = "what each fold leaves out"},
    [FOLDS] = {.name = "folds",
               .type = MX_OPTION_INTEGER,
               .value = "K",
               .min = 2,
               .max = MX_MAX_MANIFEST_ROWS,
               .help = "how many (default: 5 for kfold, 10 for clip-kfold)"},
    [ABLATE] = {.name = "ablate", .help = "also test each stream alone, and no head but softmax"},
    [SHARD] = {.name = "shard",
               .type = MX_OPTION_TEXT,
               .value = "I/N",
               .help = "do the Ith of N shares of the folds, into --checkpoint"},
    [MERGE] = {.name = "merge", .help = "fit nothing, and report on the folds in --checkpoint"},
    [BY] = MX_BY_OPTION,
    [JSON] = MX_JSON_OPTION,
    [PREDICTIONS] = MX_PREDICTIONS_OPTION,
    [REPORT] = MX_REPORT_OPTION,
};

static bool parse_shard(const char *text, mx_shard *shard, mx_error *error) {
    *shard = (mx_shard){0, 1};
    if (!text) return true;
    char *end;
    const long number = strtol(text, &end, 10);
    const long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || number < 1 || number > count || count > MX_MAX_MANIFEST_ROWS)
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "--shard must be I/N with I from 1 to N, such as 3/8, not \"%s\"", text);
    *shard = (mx_shard){(int)number - 1, (int)count};
    return true;
}

static bool check_sharding(const mx_value *values, mx_error *error) {
    if ((values[SHARD].given || values[MERGE].given) && !values[MX_RECIPE_CHECKPOINT].given)
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "--%s needs --checkpoint DIR, a folder that all the shards share",
                       OPTIONS[values[SHARD].given ? SHARD : MERGE].name);
    for (int option = MERGE; values[SHARD].given && option <= REPORT; option++)
        if (values[option].given)
            return mx_fail(error, MX_ERROR_ARGUMENT,
                           "a shard reports nothing; give --%s to a last run without --shard",
                           OPTIONS[option].name);
    return true;
}

static bool check_usage(const mx_value *values, mx_error *error) {
    const int protocol = values[PROTOCOL].integer;
    if (values[FOLDS].given && protocol != MX_PROTOCOL_KFOLD && protocol != MX_PROTOCOL_CLIP_KFOLD)
        return mx_fail(error, MX_ERROR_ARGUMENT, "--folds is for --protocol kfold or clip-kfold");
    const mx_value head = values[MX_RECIPE_HEAD];
    if (values[ABLATE].given &&
        (values[MX_RECIPE_METHOD].integer != MX_METHOD_IDSSCNN || mx_starting_model(values) ||
         values[MX_RECIPE_STREAMS].given || (head.given && head.integer == MX_HEAD_SOFTMAX)))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "--ablate trains idsscnn from scratch with each choice of streams, and "
                       "tests it with and without its head; drop --method, --from, --streams and "
                       "--head softmax");
    return check_sharding(values, error) && (!values[JSON].given || mx_json_check(error));
}

static bool check_outputs(const mx_value *values, mx_error *error) {
    const char *predictions = values[PREDICTIONS].text, *page = values[REPORT].text;
    return (!predictions || mx_output_check(predictions, error)) &&
           (!page || mx_page_check(page, predictions, error));
}

static bool write_page(const char *path, const mx_study_outcome *outcome, mx_error *error) {
    mx_output page;
    if (!mx_page_open(path, NULL, "Cross-validation", &page, error)) return false;
    mx_outcome_write_sections(page.stream, outcome);
    return mx_page_commit(&page, error);
}

/* The results are printed first, so that a file that cannot be written does not lose them. */
static bool report(const mx_value *values, const mx_study_outcome *outcome, mx_error *error) {
    if (!values[JSON].given) mx_outcome_print(outcome);
    return (!values[JSON].given || mx_outcome_print_json(outcome, error)) &&
           (!values[PREDICTIONS].given ||
            mx_evaluation_write_csv(outcome->rows, values[PREDICTIONS].text, error)) &&
           (!values[REPORT].given || write_page(values[REPORT].text, outcome, error));
}

static bool conduct(const mx_value *values, mx_shard shard, mx_job *job, mx_study *study,
                    mx_error *error) {
    if (values[MERGE].given) return mx_study_merge(study, error);
    return mx_expect_folds(job, &study->folds, error) && mx_job_read_clips(job, error) &&
           mx_study_run(study, shard, error);
}

static bool run(const mx_arguments *arguments, mx_error *error) {
    const mx_value *values = arguments->values;
    mx_shard shard;
    if (!check_usage(values, error) || !parse_shard(values[SHARD].text, &shard, error))
        return false;
    const mx_folds folds = {.protocol = (mx_protocol)values[PROTOCOL].integer,
                            .count = values[FOLDS].integer};
    mx_job job;
    mx_study study = {0};
    mx_study_outcome *outcome = mx_allocate(1, sizeof *outcome, error);
    if (!outcome) return false;
    bool ok = mx_job_open(arguments, &job, error) && check_outputs(values, error) &&
              mx_study_open(&job, folds, values[ABLATE].given, &study, error) &&
              mx_outcome_prepare(&study, values[BY].text, outcome, error) &&
              conduct(values, shard, &job, &study, error);
    if (ok && values[SHARD].given)
        mx_note("Shard %s is in %s. When all are, run with --merge in place of --shard",
                values[SHARD].text, job.checkpoints);
    else
        ok = ok && mx_outcome_judge(&study, outcome, error) && report(values, outcome, error);
    mx_outcome_free(outcome);
    mx_free(outcome);
    mx_study_close(&study);
    mx_job_close(&job);
    return ok;
}

const mx_command mx_crossval_command = {
    .name = "crossval",
    .summary = "Test a method on people that it was not trained on",
    .operands = "MANIFEST",
    .min_operands = 1,
    .max_operands = 1,
    .details =
        "MANIFEST is a CSV file with the columns subject, path and label; `dataset` writes\n"
        "one from a public data set's sheet.\n"
        "Fits a model for each fold as `train` would, and pools the predictions. loso leaves\n"
        "out one subject, kfold several, and cross-dataset a data set. clip-kfold leaves\n"
        "out clips of people that it trains on, so its results are subject-dependent.",
    .example = "microexpr crossval clips.csv --method fused --report folds.html",
    MX_OPTIONS(OPTIONS),
    .takes_threads = true,
    .takes_seed = true,
    .run = run,
};
