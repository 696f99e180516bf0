#include "train/evaluation.h"

#include "base/scalar.h"
#include "cli/terminal.h"
#include "train/labels.h"

#include <inttypes.h>
#include <string.h>

enum { FIRST_COLUMN = 14, NUMBER_COLUMN = 9 };

static void print_padded(const char *text, int width) {
    printf("%*s", mx_max_int(width - mx_print_text(stdout, text), 1), "");
}

static int widen(int width, const char *text) { return mx_max_int(width, (int)strlen(text) + 2); }

static void print_pipeline(const mx_evaluation *evaluation) {
    const mx_model *model = evaluation->model;
    printf("Model %08" PRIx32 ": IDSSCNN%s, %s head; streams: %s; route: %s\n", model->checksum,
           mx_model_has_attention(model) ? "" : " without CBAM", mx_head_name(model->head),
           mx_evaluation_streams(evaluation), mx_route_name(evaluation->route));
    printf("%d clips of %d subjects\n", evaluation->tally.count, evaluation->subjects);
}

static void print_measures_header(const char *title, int width) {
    printf("\n");
    print_padded(title, width);
    printf("%7s %9s %7s %7s %7s\n", "clips", "accuracy", "UF1", "UAR", "ECE");
}

static void print_measures(const char *title, int width, const mx_tally *tally) {
    print_padded(*title ? title : "(blank)", width);
    printf("%7d %9.3f %7.3f %7.3f %7.3f\n", tally->count, mx_accuracy(tally), mx_uf1(tally),
           mx_uar(tally), mx_calibration_error(tally));
}

static void print_breakdown(const mx_evaluation *evaluation, const mx_breakdown *breakdown) {
    const mx_groups *groups = &breakdown->groups;
    int width = widen(FIRST_COLUMN, breakdown->column.text);
    for (int group = 0; group < groups->count; group++)
        width = widen(width, mx_group_key(groups, group));
    print_measures_header(breakdown->column.text, width);
    for (int group = 0; group < groups->count; group++) {
        mx_tally tally;
        mx_tally_group(evaluation, groups, group, &tally);
        print_measures(mx_group_key(groups, group), width, &tally);
    }
}

static void print_confusion(const mx_tally *tally, const mx_outputs *outputs) {
    int width = NUMBER_COLUMN;
    for (int i = 0; i < outputs->class_count; i++) width = widen(width, outputs->classes[i].text);
    int first = mx_max_int(width, FIRST_COLUMN);
    printf("\n%-*s", first, "true \\ named");
    for (int i = 0; i < outputs->class_count; i++) {
        printf("%*s", width - (int)strlen(outputs->classes[i].text), "");
        mx_print_text(stdout, outputs->classes[i].text);
    }
    printf(" %10s %7s %7s\n", "precision", "recall", "F1");
    for (int truth = 0; truth < outputs->class_count; truth++) {
        print_padded(outputs->classes[truth].text, first);
        for (int named = 0; named < outputs->class_count; named++)
            printf("%*d", width, tally->confusion[truth][named]);
        mx_detections counts = mx_tally_class(tally, truth);
        printf(" %10.3f %7.3f %7.3f\n", mx_precision(counts), mx_recall(counts), mx_f1(counts));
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

void mx_evaluation_print(const mx_evaluation *evaluation) {
    print_pipeline(evaluation);
    if (evaluation->tally.count > 0) {
        print_measures_header("", FIRST_COLUMN);
        print_measures("all", FIRST_COLUMN, &evaluation->tally);
        print_confusion(&evaluation->tally, &evaluation->model->outputs);
        print_units(evaluation);
        for (int i = 0; i < evaluation->breakdown_count; i++)
            print_breakdown(evaluation, &evaluation->breakdowns[i]);
    }
    printf("\n%-*s%7s %9s\n", FIRST_COLUMN, "movement", "clips", "uncertain");
    for (mx_nature nature = 0; nature < MX_NATURE_COUNT; nature++)
        if (evaluation->natures[nature].clips > 0)
            printf("%-*s%7d %9d\n", FIRST_COLUMN, mx_nature_name(nature),
                   evaluation->natures[nature].clips, evaluation->natures[nature].uncertain);
}
