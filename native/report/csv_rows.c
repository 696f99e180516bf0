#include "io/csv_writer.h"
#include "report/formats.h"

#include <math.h>

/* The columns after `offset_ms`, up to those of the model's classes and units. */
enum { EVENT_COLUMNS = 8 };

void mx_print_csv_header(const mx_model *model) {
    fputs("input,type,note,face,onset_ms,apex_ms,offset_ms,onset_frame,apex_frame,offset_frame,"
          "kind,truncated,uncertain,label,probability",
          stdout);
    for (int index = 0; index < mx_model_class_count(model); index++) {
        char name[256];
        snprintf(name, sizeof name, "p_%s", mx_model_class_name(model, index));
        putchar(',');
        mx_csv_write_text(stdout, name);
    }
    for (int index = 0; index < mx_model_action_unit_count(model); index++)
        printf(",AU%d", mx_model_action_unit(model, index));
    putchar('\n');
}

static void begin_row(const mx_analysis *analysis, const char *type, const char *note) {
    mx_csv_write_text(stdout, analysis->input);
    printf(",%s,", type);
    mx_csv_write_text(stdout, note);
}

static void end_row_without_event(const mx_model *model) {
    int blanks = EVENT_COLUMNS + mx_model_class_count(model) + mx_model_action_unit_count(model);
    for (int column = 0; column < blanks; column++) putchar(',');
    putchar('\n');
}

static void print_probabilities(const float *probabilities, int count) {
    for (int index = 0; index < count; index++)
        printf(",%.*f", MX_PROBABILITY_DECIMALS, probabilities[index]);
}

static void print_event(const mx_analysis *analysis, const mx_event *event) {
    const char *kind = mx_kind_name(event->kind);
    begin_row(analysis, "event", "");
    printf(",%d,%lld,%lld,%lld", event->face, llround(event->onset.ms), llround(event->apex.ms),
           llround(event->offset.ms));
    printf(",%lld,%lld,%lld", (long long)event->onset.frame, (long long)event->apex.frame,
           (long long)event->offset.frame);
    printf(",%s,%s,%s,", kind ? kind : "", event->truncated ? "true" : "false",
           event->uncertain ? "true" : "false");
    mx_csv_write_text(stdout, mx_model_class_name(analysis->model, event->label));
    print_probabilities(&event->probabilities[event->label], 1);
    print_probabilities(event->probabilities, mx_model_class_count(analysis->model));
    print_probabilities(event->action_units, mx_model_action_unit_count(analysis->model));
    putchar('\n');
}

void mx_print_csv_rows(const mx_analysis *analysis) {
    for (size_t index = 0; index < analysis->finding_count; index++)
        print_event(analysis, &analysis->findings[index].event);
    if (analysis->finding_count == 0) {
        begin_row(analysis, mx_analysis_failed(analysis) ? "error" : "none",
                  analysis->error.message);
        fputs(",,,,", stdout);
        end_row_without_event(analysis->model);
    }
    for (size_t index = 0; index < analysis->unjudged_count; index++) {
        const mx_unjudged *stretch = &analysis->unjudged[index];
        begin_row(analysis, "unjudged", mx_reason_words(stretch->reason));
        printf(",%d,%lld,,%lld", stretch->face, llround(stretch->from_ms), llround(stretch->to_ms));
        end_row_without_event(analysis->model);
    }
}
