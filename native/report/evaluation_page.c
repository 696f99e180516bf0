#include "report/evaluation.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "report/figures.h"
#include "report/html.h"
#include "report/plot.h"
#include "report/searches.h"
#include "report/wording.h"

#include <math.h>

enum { WORST_MISTAKES = 25 }; /* as many as a reader will look up */

static const char *class_name(const mx_evaluation *evaluation, int label) {
    return evaluation->model->outputs.classes[label].text;
}

/* Nothing, where there is no interval. */
static mx_phrase interval_phrase(mx_interval interval) {
    if (isnan(interval.low)) return (mx_phrase){0};
    return mx_phrase_of("%.3f to %.3f", interval.low, interval.high);
}

static void write_summary(FILE *page, const mx_evaluation *evaluation) {
    const mx_tally *tally = &evaluation->tally;
    const mx_intervals *intervals = &evaluation->intervals;
    fprintf(page, "<section>\n<h2>%d clip%s of %d subject%s%s</h2>\n", tally->count,
            mx_plural(tally->count), evaluation->subjects, mx_plural(evaluation->subjects),
            evaluation->protocol.subject_dependent ? ", subject-dependent" : "");
    mx_html(page, "<p class=muted>%s.</p>\n", mx_describe_evaluation(evaluation).text);
    if (evaluation->protocol.subject_dependent)
        fputs("<p class='card failure'><strong>" MX_SUBJECT_DEPENDENT_WARNING "</strong></p>\n",
              page);
    mx_html_known_subjects(page, evaluation->trained_subjects, evaluation->subjects);
    mx_figure figures[] = {{"UF1", mx_uf1(tally), interval_phrase(intervals->uf1)},
                           {"UAR", mx_uar(tally), interval_phrase(intervals->uar)},
                           {"Accuracy", mx_accuracy(tally), interval_phrase(intervals->accuracy)},
                           {.name = "Calibration error", .value = mx_calibration_error(tally)}};
    if (tally->count > 0) mx_html_figures(page, figures, MX_COUNT(figures));
    fputs("<p class=muted>", page);
    if (intervals->subjects > 1)
        fprintf(page, "Ranges are 95%% intervals, from %d resamples of the subjects. ",
                MX_RESAMPLES);
    if (evaluation->manifest->count > tally->count)
        fprintf(page, "Clips labelled none or unclassed, left out here: %d.",
                evaluation->manifest->count - tally->count);
    fputs("</p>\n</section>\n", page);
}

static void write_classes(FILE *page, const mx_evaluation *evaluation) {
    mx_html_table_begin(page, "Each label", "",
                        (const char *[]){"Label", "Clips", "Precision", "Recall", "Specificity",
                                         "F1", "ROC-AUC", NULL});
    for (int label = 0; label < evaluation->tally.class_count; label++) {
        mx_detections counts = mx_tally_class(&evaluation->tally, label);
        double area = evaluation->rocs[label].area;
        mx_html(page, "<tr><th scope=row>%s", class_name(evaluation, label));
        fprintf(page, "<td>%d<td>%.3f<td>%.3f<td>%.3f<td>%.3f<td>%s\n", mx_positives(counts),
                mx_precision(counts), mx_recall(counts), mx_specificity(counts), mx_f1(counts),
                isnan(area) ? "&ndash;" : mx_phrase_of("%.3f", area).text);
    }
    mx_html_table_end(page, 0);
}

static mx_phrase percent_phrase(double percent) { return mx_phrase_of("%g%%", percent); }

static void write_curve(const mx_plot *plot, const mx_roc *roc, const char *colour) {
    double x[MX_ROC_POINTS + 1] = {0};
    float y[MX_ROC_POINTS + 1] = {0};
    for (int point = 0; point < MX_ROC_POINTS; point++) {
        x[point + 1] = 100.0 * point / (MX_ROC_POINTS - 1);
        y[point + 1] = 100 * roc->recall[point];
    }
    mx_plot_line(plot, (mx_series){x, y, 1, MX_ROC_POINTS + 1, .classes = colour});
}

static void write_curves(FILE *page, const mx_evaluation *evaluation) {
    fputs("<section>\n<h2>ROC: each label against the others</h2>\n<div class='card roc'>\n"
          "<p class=muted>Recall, up, by false-positive rate, across. The diagonal is chance.</p>",
          page);
    mx_plot plot = {page, .right = 100, .top = 100, .y_unit = "%", .name_x = percent_phrase};
    mx_plot_begin(&plot, "ROC curves; the legend gives the area under each");
    mx_plot_line(&plot, (mx_series){(const double[]){0, 100}, (const float[]){0, 100}, 1, 2,
                                    .classes = "faint"});
    for (int label = 0; label < evaluation->tally.class_count; label++)
        if (!isnan(evaluation->rocs[label].area))
            write_curve(&plot, &evaluation->rocs[label], mx_html_colour(label));
    mx_plot_end(&plot);
    fputs("<ul class=legend>", page);
    for (int label = 0; label < evaluation->tally.class_count; label++)
        if (!isnan(evaluation->rocs[label].area))
            mx_html(page, "<li class=%s>%s <small>%s</small>", mx_html_colour(label),
                    class_name(evaluation, label),
                    mx_phrase_of("%.3f", evaluation->rocs[label].area).text);
    fputs("</ul>\n</div>\n</section>\n", page);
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

static void write_measure(FILE *page, double value, mx_interval interval) {
    fprintf(page, "<td>%.3f", value);
    if (!isnan(interval.low)) fprintf(page, " <small>%s</small>", interval_phrase(interval).text);
}

static void write_breakdown(FILE *page, const mx_evaluation *evaluation,
                            const mx_breakdown *breakdown) {
    const char *column = breakdown->column.text;
    int shown = mx_min_int(breakdown->groups.count, MX_MOST_LISTED_ROWS);
    mx_html_table_begin(page, mx_phrase_of("By %s", column).text, "",
                        (const char *[]){column, "Clips", "UF1", "UAR", "Accuracy", NULL});
    for (int group = 0; group < shown; group++) {
        mx_tally tally;
        mx_tally_group(evaluation, &breakdown->groups, group, &tally);
        const char *key = mx_group_key(&breakdown->groups, group);
        mx_html(page, "<tr><th scope=row>%s", *key ? key : "(blank)");
        fprintf(page, "<td>%d", tally.count);
        write_measure(page, mx_uf1(&tally), breakdown->intervals[group].uf1);
        write_measure(page, mx_uar(&tally), breakdown->intervals[group].uar);
        write_measure(page, mx_accuracy(&tally), breakdown->intervals[group].accuracy);
        fputc('\n', page);
    }
    mx_html_table_end(page, (size_t)(breakdown->groups.count - shown));
}

static void write_subjects(FILE *page, const mx_evaluation *evaluation, const mx_groups *subjects) {
    int shown = mx_min_int(subjects->count, MX_MOST_LISTED_ROWS);
    fputs("<section>\n<h2>Accuracy for each subject</h2>\n<div class=card>"
          "<ul class='bars subjects'>\n",
          page);
    for (int subject = 0; subject < shown; subject++) {
        mx_tally tally;
        mx_tally_group(evaluation, subjects, subject, &tally);
        mx_phrase name = mx_phrase_of("%s (%d clip%s)", mx_group_key(subjects, subject),
                                      tally.count, mx_plural(tally.count));
        mx_html_bar(page, name.text, mx_accuracy(&tally), "c3");
    }
    fputs("</ul>", page);
    mx_html_left_out(page, (size_t)(subjects->count - shown));
    fputs("</div>\n</section>\n", page);
}

/* By how much a row's predicted class was thought likelier than its true one. */
static float wrongness(const mx_evaluation *evaluation, int index) {
    const mx_prediction *answer = &evaluation->predictions[index];
    return answer->probabilities[answer->label] -
           answer->probabilities[mx_true_class(evaluation, index)];
}

/* Returns how many mistakes there are in all. */
static int find_worst(const mx_evaluation *evaluation, int worst[WORST_MISTAKES + 1]) {
    int count = 0;
    for (int index = 0; index < evaluation->manifest->count; index++) {
        int truth = mx_true_class(evaluation, index);
        if (truth < 0 || truth == evaluation->predictions[index].label) continue;
        int place = mx_min_int(count++, WORST_MISTAKES);
        float own = wrongness(evaluation, index);
        for (; place > 0 && wrongness(evaluation, worst[place - 1]) < own; place--)
            worst[place] = worst[place - 1];
        worst[place] = index;
    }
    return count;
}

static void write_class_cell(FILE *page, const mx_evaluation *evaluation, int index, int label) {
    mx_html(page, "<td>%s <small>%s</small>", class_name(evaluation, label),
            mx_phrase_of("%.0f%%", 100 * evaluation->predictions[index].probabilities[label]).text);
}

static void write_worst_mistakes(FILE *page, const mx_evaluation *evaluation) {
    int worst[WORST_MISTAKES + 1] = {0};
    int count = find_worst(evaluation, worst), shown = mx_min_int(count, WORST_MISTAKES);
    if (count == 0) return;
    mx_html_table_begin(page, "The worst mistakes, surest first", "list",
                        (const char *[]){"Row", "Subject", "Clip", "True", "Given", NULL});
    for (int place = 0; place < shown; place++) {
        int index = worst[place];
        const mx_manifest_row *row = &evaluation->manifest->rows[index];
        mx_html(page, "<tr><td>%s<td>%s<td>%s", mx_phrase_of("%d", row->row).text,
                evaluation->subject_names[index].text, *row->clip ? row->clip : row->path);
        write_class_cell(page, evaluation, index, mx_true_class(evaluation, index));
        write_class_cell(page, evaluation, index, evaluation->predictions[index].label);
        fputs(evaluation->predictions[index].uncertain ? " <small>uncertain</small>\n" : "\n",
              page);
    }
    mx_html_table_end(page, (size_t)(count - shown));
}

static void write_settings(FILE *page, const mx_evaluation *evaluation) {
    if (evaluation->settings.count == 0) return;
    fputs("<section>\n<h2>Settings</h2>\n<dl class='card glossary'>\n", page);
    for (int index = 0; index < evaluation->settings.count; index++)
        mx_html(page, "<div><dt>%s<dd>%s</div>\n", evaluation->settings.items[index].name,
                evaluation->settings.items[index].value);
    fputs("</dl>\n</section>\n", page);
}

void mx_write_evaluation_sections(FILE *page, const mx_evaluation *evaluation) {
    write_summary(page, evaluation);
    if (evaluation->tally.count == 0) return;
    fputs("<div class=pair>\n", page);
    mx_html_confusion(page, &evaluation->tally, evaluation->model);
    write_curves(page, evaluation);
    fputs("</div>\n", page);
    write_classes(page, evaluation);
    write_units(page, evaluation);
    mx_write_search_sections(page, evaluation->searches);
    int last = evaluation->breakdown_count - 1;
    for (int index = 0; index < last; index++)
        write_breakdown(page, evaluation, &evaluation->breakdowns[index]);
    write_subjects(page, evaluation, &evaluation->breakdowns[last].groups);
    write_worst_mistakes(page, evaluation);
    write_settings(page, evaluation);
}
