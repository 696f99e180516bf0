#include "report/survey.h"

#include "base/memory.h"
#include "model/model.h"
#include "report/figures.h"
#include "report/html.h"
#include "report/wording.h"

#include <inttypes.h>

static size_t left_out(size_t rows) {
    return rows > MX_MOST_LISTED_ROWS ? rows - MX_MOST_LISTED_ROWS : 0;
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
    mx_figure figures[] = {
        {.name = "F1, micro", .value = mx_f1(tally->micro)},
        {.name = "F1, all", .value = mx_f1(tally->all)},
        {.name = "False events a minute", .value = mx_false_events_per_minute(tally)},
        {.name = "Label accuracy", .value = mx_label_accuracy(tally)}};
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
