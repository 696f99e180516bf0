#include "report/evaluation.h"

#include "base/scalar.h"
#include "cli/terminal.h"
#include "clips/labels.h"
#include "report/searches.h"

#include <math.h>
#include <string.h>

enum {
    FIRST_COLUMN = 14,
    NUMBER_COLUMN = 9,
    LINE_WIDTH = 100,
    MOST_UNASKED_GROUPS = 100, /* more would push the headline figures far out of sight */
};

static void print_padded(const char *text, int width) {
    printf("%*s", mx_max_int(width - mx_print_text(stdout, text), 1), "");
}

static int widen(int width, const char *text) { return mx_max_int(width, (int)strlen(text) + 2); }

static void print_settings(const mx_evaluation *evaluation) {
    if (evaluation->settings.count == 0) return;
    int used = printf("Settings:");
    for (int i = 0; i < evaluation->settings.count; i++) {
        const mx_setting *setting = &evaluation->settings.items[i];
        if (used + (int)(strlen(setting->name) + strlen(setting->value)) + 3 > LINE_WIDTH)
            used = printf("\n ") - 1;
        used += printf(" %s ", setting->name);
        used += mx_print_text(stdout, setting->value);
        used += printf(i + 1 < evaluation->settings.count ? "," : "\n");
    }
}

static int measure_width(bool with_intervals) {
    return (int)strlen(with_intervals ? "0.000 (0.000-0.000)  " : "accuracy  ");
}

static void print_measures_header(const char *title, int width, bool with_intervals) {
    int each = measure_width(with_intervals);
    printf("\n");
    print_padded(title, width);
    printf("%7s  %-*s%-*s%-*sECE\n", "clips", each, "accuracy", each, "UF1", each, "UAR");
}

static void print_measure(double value, mx_interval interval, bool with_intervals) {
    if (isnan(interval.low))
        printf("%-*.3f", measure_width(with_intervals), value);
    else
        printf("%.3f (%.3f-%.3f)  ", value, interval.low, interval.high);
}

static void print_measures(const mx_tally *tally, const mx_intervals *intervals,
                           bool with_intervals) {
    printf("%7d  ", tally->count);
    print_measure(mx_accuracy(tally), intervals->accuracy, with_intervals);
    print_measure(mx_uf1(tally), intervals->uf1, with_intervals);
    print_measure(mx_uar(tally), intervals->uar, with_intervals);
    printf("%.3f\n", mx_calibration_error(tally));
}

static void print_headline(const mx_evaluation *evaluation) {
    bool with_intervals = evaluation->intervals.subjects > 1;
    print_measures_header("", FIRST_COLUMN, with_intervals);
    print_padded("all", FIRST_COLUMN);
    print_measures(&evaluation->tally, &evaluation->intervals, with_intervals);
    if (with_intervals)
        printf("In brackets: 95%% intervals, from %d resamples of the subjects.\n", MX_RESAMPLES);
}

static void print_breakdown(const mx_evaluation *evaluation, const mx_breakdown *breakdown) {
    const mx_groups *groups = &breakdown->groups;
    if (!breakdown->asked_for && groups->count > MOST_UNASKED_GROUPS) {
        printf("\n--by subject lists each of the %d subjects.\n", groups->count);
        return;
    }
    int width = widen(FIRST_COLUMN, breakdown->column.text);
    bool with_intervals = false;
    for (int group = 0; group < groups->count; group++) {
        width = widen(width, mx_group_key(groups, group));
        with_intervals |= breakdown->intervals[group].subjects > 1;
    }
    print_measures_header(breakdown->column.text, width, with_intervals);
    for (int group = 0; group < groups->count; group++) {
        mx_tally tally;
        mx_tally_group(evaluation, groups, group, &tally);
        const char *key = mx_group_key(groups, group);
        print_padded(*key ? key : "(blank)", width);
        print_measures(&tally, &breakdown->intervals[group], with_intervals);
    }
}

static void print_classes(const mx_evaluation *evaluation) {
    const mx_outputs *outputs = &evaluation->model->outputs;
    const mx_tally *tally = &evaluation->tally;
    int width = NUMBER_COLUMN;
    for (int i = 0; i < outputs->class_count; i++) width = widen(width, outputs->classes[i].text);
    int first = mx_max_int(width, FIRST_COLUMN);
    printf("\n%-*s", first, "true \\ named");
    for (int i = 0; i < outputs->class_count; i++) {
        printf("%*s", width - (int)strlen(outputs->classes[i].text), "");
        mx_print_text(stdout, outputs->classes[i].text);
    }
    printf(" %10s %7s %12s %7s %8s\n", "precision", "recall", "specificity", "F1", "ROC-AUC");
    for (int truth = 0; truth < outputs->class_count; truth++) {
        print_padded(outputs->classes[truth].text, first);
        for (int named = 0; named < outputs->class_count; named++)
            printf("%*d", width, tally->confusion[truth][named]);
        mx_detections counts = mx_tally_class(tally, truth);
        printf(" %10.3f %7.3f %12.3f %7.3f", mx_precision(counts), mx_recall(counts),
               mx_specificity(counts), mx_f1(counts));
        if (isnan(evaluation->rocs[truth].area))
            printf(" %8s\n", "-");
        else
            printf(" %8.3f\n", evaluation->rocs[truth].area);
    }
}

static void print_units(const mx_evaluation *evaluation) {
    const mx_outputs *outputs = &evaluation->model->outputs;
    for (int unit = 0, shown = 0; unit < outputs->unit_count; unit++) {
        mx_detections counts = evaluation->units[unit];
        if (mx_positives(counts) == 0) continue;
        if (shown++ == 0)
            printf("\n%-*s%7s %9s %7s %7s\n", FIRST_COLUMN, "action unit", "clips", "precision",
                   "recall", "F1");
        const char *words = mx_action_unit_words(outputs->units[unit]);
        printf("AU%-*d%7d %9.3f %7.3f %7.3f  %s\n", FIRST_COLUMN - 2, outputs->units[unit],
               mx_positives(counts), mx_precision(counts), mx_recall(counts), mx_f1(counts),
               words ? words : "");
    }
}

static void print_movements(const mx_evaluation *evaluation) {
    printf("\n%-*s%7s %9s\n", FIRST_COLUMN, "movement", "clips", "uncertain");
    for (mx_nature nature = 0; nature < MX_NATURE_COUNT; nature++)
        if (evaluation->natures[nature].clips > 0)
            printf("%-*s%7d %9d\n", FIRST_COLUMN, mx_nature_name(nature),
                   evaluation->natures[nature].clips, evaluation->natures[nature].uncertain);
}

void mx_evaluation_print(const mx_evaluation *evaluation) {
    puts(mx_describe_evaluation(evaluation).text);
    print_settings(evaluation);
    printf("%d clips of %d subjects\n", evaluation->tally.count, evaluation->subjects);
    if (evaluation->tally.count > 0) {
        print_headline(evaluation);
        print_classes(evaluation);
        print_units(evaluation);
        for (int i = 0; i < evaluation->breakdown_count; i++)
            print_breakdown(evaluation, &evaluation->breakdowns[i]);
    }
    print_movements(evaluation);
    mx_searches_print(evaluation->searches, "\nPSO: ");
    if (evaluation->protocol.subject_dependent) puts("\n" MX_SUBJECT_DEPENDENT_WARNING);
}
