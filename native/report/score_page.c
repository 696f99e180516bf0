#include "report/score_page.h"

#include "base/memory.h"
#include "report/figures.h"
#include "report/html.h"
#include "report/wording.h"

#include <inttypes.h>

static size_t left_out(size_t rows) {
    return rows > MX_MOST_LISTED_ROWS ? rows - MX_MOST_LISTED_ROWS : 0;
}

static void write_clip_summary(FILE *page, const mx_evaluation *evaluation) {
    const mx_model *model = evaluation->model;
    const mx_tally *tally = &evaluation->tally;
    fprintf(page, "<section>\n<h2>%d clip%s of %d subject%s</h2>\n", tally->count,
            mx_plural(tally->count), evaluation->subjects, mx_plural(evaluation->subjects));
    fprintf(page,
            "<p class=muted>Model %08" PRIx32 ", %s head; streams: %s; route: %s. Clips labelled "
            "none or unclassed, left out here: %d.</p>\n",
            model->checksum, mx_head_name(model->head), mx_evaluation_streams(evaluation),
            mx_route_name(evaluation->route), evaluation->manifest->count - tally->count);
    mx_html_known_subjects(page, evaluation->trained_subjects, evaluation->subjects);
    mx_figure figures[] = {{"UF1", mx_uf1(tally)},
                           {"UAR", mx_uar(tally)},
                           {"Accuracy", mx_accuracy(tally)},
                           {"Calibration error", mx_calibration_error(tally)}};
    mx_html_figures(page, figures, MX_COUNT(figures));
    fputs("</section>\n", page);
}

static void write_classes(FILE *page, const mx_evaluation *evaluation) {
    mx_html_detections_begin(page, "Each label", "Label");
    for (int label = 0; label < evaluation->tally.class_count; label++)
        mx_html_detections_row(page, mx_model_class_name(evaluation->model, label),
                               mx_tally_class(&evaluation->tally, label));
    mx_html_table_end(page, 0);
}

static void write_units(FILE *page, const mx_evaluation *evaluation) {
    const mx_outputs *outputs = &evaluation->model->outputs;
    int rows = 0;
    for (int unit = 0; unit < outputs->unit_count; unit++) {
        if (mx_positives(evaluation->units[unit]) == 0) continue;
        if (rows++ == 0) mx_html_detections_begin(page, "Action units", "Unit");
        mx_html_detections_row(page, mx_numbered_unit_phrase(outputs->units[unit]).text,
                               evaluation->units[unit]);
    }
    if (rows > 0) mx_html_table_end(page, 0);
}

static void write_breakdown(FILE *page, const mx_evaluation *evaluation,
                            const mx_breakdown *breakdown) {
    const char *column = breakdown->column.text;
    mx_html_table_begin(page, mx_phrase_of("By %s", column).text, "",
                        (const char *[]){column, "Clips", "UF1", "UAR", "Accuracy", NULL});
    for (int group = 0; group < breakdown->groups.count; group++) {
        mx_tally tally;
        mx_tally_group(evaluation, &breakdown->groups, group, &tally);
        const char *key = mx_group_key(&breakdown->groups, group);
        mx_html(page, "<tr><th scope=row>%s", *key ? key : "(blank)");
        fprintf(page, "<td>%d<td>%.3f<td>%.3f<td>%.3f\n", tally.count, mx_uf1(&tally),
                mx_uar(&tally), mx_accuracy(&tally));
    }
    mx_html_table_end(page, 0);
}

static void write_mislabelled(FILE *page, const mx_evaluation *evaluation) {
    const mx_outputs *outputs = &evaluation->model->outputs;
    size_t rows = 0;
    for (int index = 0; index < evaluation->manifest->count; index++) {
        const mx_manifest_row *row = &evaluation->manifest->rows[index];
        const mx_prediction *answer = &evaluation->predictions[index];
        int truth = mx_find_class(outputs, row->label);
        if (truth < 0 || truth == answer->label) continue;
        if (rows++ == 0)
            mx_html_table_begin(page, "Clips given another label", "list",
                                (const char *[]){"Row", "True", "Given", "Clip", NULL});
        if (rows > MX_MOST_LISTED_ROWS) continue;
        mx_html(page, "<tr><td>%s<td>%s<td>%s <small>%s</small><td>%s\n",
                mx_phrase_of("%d", row->row).text, row->label, outputs->classes[answer->label].text,
                mx_phrase_of("%.0f%%%s", 100 * answer->probabilities[answer->label],
                             answer->uncertain ? ", uncertain" : "")
                    .text,
                row->path);
    }
    if (rows > 0) mx_html_table_end(page, left_out(rows));
}

void mx_write_evaluation_sections(FILE *page, const mx_evaluation *evaluation) {
    write_clip_summary(page, evaluation);
    mx_html_confusion(page, &evaluation->tally, evaluation->model);
    write_classes(page, evaluation);
    write_units(page, evaluation);
    for (int index = 0; index < evaluation->breakdown_count; index++)
        write_breakdown(page, evaluation, &evaluation->breakdowns[index]);
    write_mislabelled(page, evaluation);
}

static void write_survey_summary(FILE *page, const mx_survey *survey) {
    const mx_spotting_tally *tally = &survey->tally;
    fprintf(page, "<section>\n<h2>%d recording%s, %.1f minutes</h2>\n", survey->recordings,
            mx_plural(survey->recordings), tally->duration_ms / 60000);
    fprintf(page,
            "<p class=muted>Model %08" PRIx32 ", sensitivity %g. A hit has an intersection over "
            "union (IoU) of 0.5 or more with a true event.</p>\n",
            survey->model->checksum, survey->settings.sensitivity);
    mx_html_known_subjects(page, survey->trained_subjects, survey->subjects);
    mx_figure figures[] = {{"F1, micro", mx_f1(tally->micro)},
                           {"F1, all", mx_f1(tally->all)},
                           {"False events a minute", mx_false_events_per_minute(tally)},
                           {"Label accuracy", mx_label_accuracy(tally)}};
    mx_html_figures(page, figures, MX_COUNT(figures) - (tally->labelled == 0));
    fputs("</section>\n", page);
}

static void write_mistake(FILE *page, const mx_model *model, const mx_outcome *outcome) {
    const mx_event *event = &outcome->event;
    bool missed = !outcome->found;
    const char *true_kind = mx_kind_name(outcome->macro ? MX_KIND_MACRO : MX_KIND_MICRO);
    mx_html(page, "<tr><td>%s<td>%s<td>%s<td>%s%s<td>%s<td>%s\n",
            mx_time_phrase(missed ? outcome->onset.ms : event->onset.ms).text,
            mx_time_phrase(missed ? outcome->offset.ms : event->offset.ms).text,
            missed ? true_kind : mx_kind_words(event),
            missed ? outcome->row->label : mx_model_class_name(model, event->label),
            event->uncertain ? " (uncertain)" : "", mx_phrase_of("%.2f", outcome->overlap).text,
            outcome->path);
}

static void write_mistakes(FILE *page, const mx_survey *survey, const char *title, bool found) {
    size_t rows = 0;
    for (size_t index = 0; index < survey->outcome_count; index++) {
        const mx_outcome *outcome = &survey->outcomes[index];
        if (outcome->found != found || (found && outcome->row)) continue;
        if (rows++ == 0)
            mx_html_table_begin(page, title, "list",
                                (const char *[]){"Onset", "Offset", "Kind", "Label", "Best IoU",
                                                 "Recording", NULL});
        if (rows <= MX_MOST_LISTED_ROWS) write_mistake(page, survey->model, outcome);
    }
    if (rows > 0) mx_html_table_end(page, left_out(rows));
}

void mx_write_survey_sections(FILE *page, const mx_survey *survey) {
    write_survey_summary(page, survey);
    mx_html_detections_begin(page, "Each kind", "Kind");
    mx_html_detections_row(page, "micro", survey->tally.micro);
    mx_html_detections_row(page, "macro", survey->tally.macro);
    mx_html_detections_row(page, "all", survey->tally.all);
    mx_html_table_end(page, 0);
    write_mistakes(page, survey, "Missed events", false);
    write_mistakes(page, survey, "False events", true);
}
