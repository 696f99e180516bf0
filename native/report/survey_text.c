#include "report/survey.h"

#include "model/model.h"

#include <inttypes.h>

static void print_row(const char *kind, mx_detections counts) {
    printf("%-6s%7d %7d %7d %7d %10.3f %7.3f %7.3f\n", kind, mx_positives(counts), counts.hits,
           counts.misses, counts.false_alarms, mx_precision(counts), mx_recall(counts),
           mx_f1(counts));
}

void mx_survey_print(const mx_survey *survey) {
    const mx_spotting_tally *tally = &survey->tally;
    printf("Model %08" PRIx32 ", sensitivity %g; a hit has an IoU of 0.5 or more\n",
           survey->model->checksum, survey->settings.sensitivity);
    printf("%d recording%s of %d subject%s, %.1f minutes\n\n", survey->recordings,
           mx_plural(survey->recordings), survey->subjects, mx_plural(survey->subjects),
           tally->duration_ms / 60000);
    printf("%-6s%7s %7s %7s %7s %10s %7s %7s\n", "kind", "true", "hits", "missed", "false",
           "precision", "recall", "F1");
    print_row("micro", tally->micro);
    print_row("macro", tally->macro);
    print_row("all", tally->all);
    printf("\nFalse events a minute: %.2f\n", mx_false_events_per_minute(tally));
    if (tally->labelled > 0)
        printf("Label accuracy: %.3f (%d of the %d hits whose label the model has)\n",
               mx_label_accuracy(tally), tally->rightly_labelled, tally->labelled);
    if (tally->excused > 0)
        printf("Events on unclassed movements, counted nowhere above: %d\n", tally->excused);
}
