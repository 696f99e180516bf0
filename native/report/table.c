#include "base/scalar.h"
#include "cli/terminal.h"
#include "learn/metrics.h"
#include "report/formats.h"
#include "report/wording.h"

#include <string.h>

typedef struct {
    int time, kind, verdict; /* characters */
} column_widths;

static const char UNCERTAIN[] = " uncertain";

/* At least the characters of "positive  91% uncertain". */
static int verdict_width(const mx_model *model, const mx_event *event) {
    size_t label = strlen(mx_model_class_name(model, event->label));
    return (int)(label + strlen(" 100%") + (event->uncertain ? strlen(UNCERTAIN) : 0));
}

static column_widths measure(const mx_analysis *analysis) {
    column_widths widths = {.time = (int)strlen(mx_time_phrase(analysis->totals.duration_ms).text)};
    for (size_t index = 0; index < analysis->finding_count; index++) {
        const mx_event *event = &analysis->findings[index].event;
        widths.kind = mx_max_int(widths.kind, (int)strlen(mx_kind_words(event)));
        widths.verdict = mx_max_int(widths.verdict, verdict_width(analysis->model, event));
    }
    return widths;
}

static void print_action_units(const mx_model *model, const mx_event *event, int indent) {
    const char *separator = "";
    for (int unit = 0; unit < mx_model_action_unit_count(model); unit++) {
        if (event->action_units[unit] < MX_UNIT_THRESHOLD) continue;
        printf("%*s%s%s", indent, "", separator,
               mx_action_unit_phrase(mx_model_action_unit(model, unit)).text);
        separator = ", ";
        indent = 0;
    }
}

static void print_event(const mx_model *model, const mx_event *event, column_widths widths) {
    printf("  %4d  %*s  %*s  %*s  %-*s  ", event->face, widths.time,
           mx_time_phrase(event->onset.ms).text, widths.time, mx_time_phrase(event->apex.ms).text,
           widths.time, mx_time_phrase(event->offset.ms).text, widths.kind, mx_kind_words(event));
    int used = mx_print_text(stdout, mx_model_class_name(model, event->label));
    used += printf(" %.0f%%%s", 100 * event->probabilities[event->label],
                   event->uncertain ? UNCERTAIN : "");
    print_action_units(model, event, widths.verdict - used + 2);
    putchar('\n');
}

static void print_events(const mx_analysis *analysis) {
    column_widths widths = measure(analysis);
    printf("  Face  %-*s  %-*s  %-*s  %-*s  %-*s%s\n", widths.time, "Onset", widths.time, "Apex",
           widths.time, "Offset", widths.kind, "Kind", widths.verdict, "Label",
           mx_model_action_unit_count(analysis->model) > 0 ? "  Movement" : "");
    for (size_t index = 0; index < analysis->finding_count; index++)
        print_event(analysis->model, &analysis->findings[index].event, widths);
}

void mx_print_table(const mx_analysis *analysis) {
    if (mx_analysis_failed(analysis)) return;
    mx_print_text(stdout, analysis->input);
    printf(": %s\n", mx_totals_phrase(analysis->totals).text);
    if (analysis->finding_count > 0)
        print_events(analysis);
    else
        printf("  %s\n", mx_no_events_sentence(analysis));
    for (size_t index = 0; index < analysis->unjudged_count; index++)
        printf("  %s\n", mx_unjudged_phrase(&analysis->unjudged[index]).text);
}
