#include "crossval/outcome.h"

#include "cli/terminal.h"
#include "clips/labels.h"
#include "report/evaluation.h"

bool mx_outcome_prepare(const mx_study *study, const char *by_columns, mx_study_outcome *outcome,
                        mx_error *error) {
    const mx_job *job = study->job;
    const mx_folds *folds = &study->folds;
    outcome->teller =
        (mx_model){.outputs = study->outputs, .averages_mirror = job->recipe.averages_mirror};
    for (int i = 0; i < study->network_count * study->variant_count; i++) {
        mx_evaluation *row = &outcome->rows[outcome->row_count++];
        *row = (mx_evaluation){
            .manifest = &job->manifest,
            .model = &outcome->teller,
            .predictions =
                mx_study_predictions(study, i / study->variant_count, i % study->variant_count),
            .protocol = {mx_protocol_name(folds->protocol), folds->count, folds->of,
                         folds->protocol == MX_PROTOCOL_CLIP_KFOLD, job->recipe.seed},
        };
        if (!mx_evaluation_add_breakdowns(row, i == 0 ? by_columns : NULL, error))
            return mx_fail_in(error, "%s", job->manifest_path);
    }
    const int trials = study->variant_count - study->head_count;
    if (outcome->row_count > 1)
        outcome->comparison = trials > 0
                                  ? (mx_comparison){outcome->rows + 1, trials, true}
                                  : (mx_comparison){outcome->rows, outcome->row_count, false};
    if (study->searches)
        outcome->rows->searches =
            (mx_searches){job->recipe.backbones, study->searches, folds->count};
    mx_list_setting(&outcome->rows->settings, "manifest", "%s", job->manifest_path);
    for (int i = 0; i < study->settings.count; i++)
        mx_list_setting(&outcome->rows->settings, study->settings.items[i].name, "%s",
                        study->settings.items[i].value);
    /* Else the settings would name a method of flow and an apex finder that did not run on them. */
    const int flow_files = mx_count_flow_files(&job->manifest);
    if (flow_files > 0)
        mx_list_setting(&outcome->rows->settings, "flowFiles",
                        "%d (no flow was measured and no apex found for these)", flow_files);
    return true;
}

/* What any fold of a network had. */
static mx_part join_folds(const mx_study *study, int network) {
    mx_part any = {0};
    for (int fold = 0; fold < study->folds.count; fold++) {
        const mx_part *part = &study->parts[network * study->folds.count + fold];
        any.saw_appearance |= part->saw_appearance;
        any.saw_flow |= part->saw_flow;
        any.has_attention |= part->has_attention;
    }
    return any;
}

bool mx_outcome_judge(const mx_study *study, mx_study_outcome *outcome, mx_error *error) {
    const mx_recipe *recipe = &study->job->recipe;
    if (join_folds(study, 0).saw_appearance)
        outcome->teller.appearance_weight = recipe->appearance_weight;
    for (int i = 0; i < outcome->row_count; i++) {
        const mx_part ran = join_folds(study, i / study->variant_count);
        outcome->rows[i].pipeline =
            (mx_pipeline){mx_method_name(recipe->method),
                          mx_head_name(study->heads[i % study->variant_count % study->head_count]),
                          mx_streams_name(ran.saw_appearance, ran.saw_flow), ran.has_attention};
        if (!mx_evaluate(&outcome->rows[i], error)) return false;
    }
    int uncalibrated = 0;
    for (int fold = 0; fold < study->folds.count; fold++)
        uncalibrated += !study->parts[fold].is_calibrated;
    if (uncalibrated > 0)
        mx_note("In %d of %d folds no subject could be spared for calibration, so probabilities "
                "may be too sure",
                uncalibrated, study->folds.count);
    return true;
}

void mx_outcome_free(mx_study_outcome *outcome) {
    for (int i = 0; i < outcome->row_count; i++) mx_evaluation_free(&outcome->rows[i]);
}

void mx_outcome_print(const mx_study_outcome *outcome) {
    mx_evaluation_print(outcome->rows);
    mx_comparison_print(outcome->comparison);
}

void mx_outcome_write_sections(FILE *page, const mx_study_outcome *outcome) {
    mx_write_evaluation_sections(page, outcome->rows);
    mx_comparison_write_section(page, outcome->comparison);
}

#if MX_HAS_JANSSON

bool mx_outcome_print_json(const mx_study_outcome *outcome, mx_error *error) {
    return mx_json_print(
        mx_json_with_comparison(mx_evaluation_json(outcome->rows), outcome->comparison), error);
}

#else

bool mx_outcome_print_json(const mx_study_outcome *outcome, mx_error *error) {
    (void)outcome;
    return mx_json_check(error);
}

#endif
