#include "crossval/outcome.h"

#include "cli/terminal.h"
#include "report/figures.h"
#include "report/html.h"
#include "report/score_page.h"
#include "report/wording.h"
#include "train/labels.h"

#include <math.h>

bool mx_outcome_prepare(const mx_study *study, const char *by_columns, mx_study_outcome *outcome,
                        mx_error *error) {
    const mx_job *job = study->job;
    const mx_folds *folds = &study->folds;
    outcome->teller =
        (mx_model){.outputs = study->outputs, .averages_mirror = job->recipe.averages_mirror};
    for (int i = 0; i < study->network_count * study->head_count; i++) {
        mx_evaluation *row = &outcome->rows[outcome->row_count++];
        *row = (mx_evaluation){
            .manifest = &job->manifest,
            .model = &outcome->teller,
            .predictions =
                mx_study_predictions(study, i / study->head_count, i % study->head_count),
            .protocol = {mx_protocol_name(folds->protocol), folds->count, folds->of,
                         folds->protocol == MX_PROTOCOL_CLIP_KFOLD, job->recipe.seed},
        };
        if (!mx_evaluation_add_breakdowns(row, i == 0 ? by_columns : NULL, error))
            return mx_fail_in(error, "%s", job->manifest_path);
    }
    mx_evaluation_add_setting(outcome->rows, "manifest", "%s", job->manifest_path);
    for (int i = 0; i < study->settings.count; i++)
        mx_evaluation_add_setting(outcome->rows, study->settings.items[i].name, "%s",
                                  study->settings.items[i].value);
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
        const mx_part ran = join_folds(study, i / study->head_count);
        outcome->rows[i].pipeline = (mx_pipeline){
            mx_method_name(recipe->method), mx_head_name(study->heads[i % study->head_count]),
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

enum { MEASURES = 3 };

typedef struct {
    mx_phrase cells[MEASURES];
} measure_cells;

static measure_cells write_measures(const mx_evaluation *row) {
    const double values[MEASURES] = {mx_accuracy(&row->tally), mx_uf1(&row->tally),
                                     mx_uar(&row->tally)};
    const mx_interval spans[MEASURES] = {row->intervals.accuracy, row->intervals.uf1,
                                         row->intervals.uar};
    measure_cells written;
    for (int i = 0; i < MEASURES; i++)
        written.cells[i] = isnan(spans[i].low) ? mx_phrase_of("%.3f", values[i])
                                               : mx_phrase_of("%.3f (%.3f-%.3f)", values[i],
                                                              spans[i].low, spans[i].high);
    return written;
}

static const char *ablation_title(const mx_study_outcome *outcome) {
    return outcome->rows->protocol.subject_dependent ? "Ablation (subject-dependent)" : "Ablation";
}

static void print_row(const char *streams, const char *head, const char *accuracy, const char *uf1,
                      const char *uar) {
    printf("%-12s%-9s%-21s%-21s%s\n", streams, head, accuracy, uf1, uar);
}

void mx_outcome_print(const mx_study_outcome *outcome) {
    mx_evaluation_print(outcome->rows);
    if (outcome->row_count == 1) return;
    printf("\n%s\n", ablation_title(outcome));
    print_row("streams", "head", "accuracy", "UF1", "UAR");
    for (int i = 0; i < outcome->row_count; i++) {
        const mx_evaluation *row = &outcome->rows[i];
        const measure_cells measures = write_measures(row);
        print_row(row->pipeline.streams, row->pipeline.head, measures.cells[0].text,
                  measures.cells[1].text, measures.cells[2].text);
    }
}

void mx_outcome_write_sections(FILE *page, const mx_study_outcome *outcome) {
    mx_write_evaluation_sections(page, outcome->rows);
    if (outcome->row_count == 1) return;
    mx_html_table_begin(page, ablation_title(outcome), "list",
                        (const char *[]){"Streams", "Head", "Accuracy", "UF1", "UAR", NULL});
    for (int i = 0; i < outcome->row_count; i++) {
        const mx_evaluation *row = &outcome->rows[i];
        const measure_cells measures = write_measures(row);
        mx_html(page, "<tr><td>%s<td>%s<td>%s<td>%s<td>%s\n", row->pipeline.streams,
                row->pipeline.head, measures.cells[0].text, measures.cells[1].text,
                measures.cells[2].text);
    }
    mx_html_table_end(page, 0);
}

#if MX_HAS_JANSSON

static json_t *ablation_row(const mx_evaluation *row) {
    static const char *const keys[] = {"accuracy", "uf1", "uar", "intervals", "confusion", "by"};
    json_t *whole = mx_evaluation_json(row);
    json_t *kept =
        json_pack("{ss ss}", "streams", row->pipeline.streams, "head", row->pipeline.head);
    for (int i = 0; i < MX_COUNT(keys); i++)
        kept = mx_json_with(kept, keys[i], json_incref(json_object_get(whole, keys[i])));
    json_decref(whole);
    return kept;
}

bool mx_outcome_print_json(const mx_study_outcome *outcome, mx_error *error) {
    json_t *result = mx_evaluation_json(outcome->rows);
    if (outcome->row_count > 1) {
        json_t *table = json_array();
        for (int i = 0; i < outcome->row_count; i++)
            table = mx_json_and_then(table, ablation_row(&outcome->rows[i]));
        result = mx_json_with(result, "ablation", table);
    }
    return mx_json_print(result, error);
}

#else

bool mx_outcome_print_json(const mx_study_outcome *outcome, mx_error *error) {
    (void)outcome;
    return mx_json_check(error);
}

#endif
