#include "analysis/analysis.h"

#include "base/memory.h"

#include <stdlib.h>

static bool take_events(mx_analyzer *analyzer, mx_analysis *analysis, mx_error *error) {
    mx_event event;
    while (mx_analyzer_next_event(analyzer, &event)) {
        mx_event *events = mx_grow(analysis->events, &analysis->event_capacity,
                                   analysis->event_count + 1, sizeof event, error);
        if (!events) return false;
        analysis->events = events;
        events[analysis->event_count++] = event;
    }
    return true;
}

static bool take_unjudged(mx_analyzer *analyzer, mx_analysis *analysis, mx_error *error) {
    mx_unjudged stretch;
    while (mx_analyzer_next_unjudged(analyzer, &stretch)) {
        mx_unjudged *stretches = mx_grow(analysis->unjudged, &analysis->unjudged_capacity,
                                         analysis->unjudged_count + 1, sizeof stretch, error);
        if (!stretches) return false;
        analysis->unjudged = stretches;
        stretches[analysis->unjudged_count++] = stretch;
    }
    return true;
}

static bool read_through(mx_reader *reader, mx_analyzer *analyzer, mx_progress *progress,
                         mx_analysis *analysis, mx_error *error) {
    const mx_frame *frame;
    do {
        if (!mx_reader_next(reader, &frame, error)) return false;
        bool ok =
            frame ? mx_analyzer_push(analyzer, frame, error) : mx_analyzer_flush(analyzer, error);
        if (!ok || !take_events(analyzer, analysis, error) ||
            !take_unjudged(analyzer, analysis, error))
            return mx_fail_in(error, "%s", analysis->input);
        if (progress && frame) mx_progress_add(progress, 1);
    } while (frame);
    analysis->totals = mx_analyzer_totals(analyzer);
    return true;
}

static int compare_starts(double first_ms, int first_face, double second_ms, int second_face) {
    if (first_ms != second_ms) return first_ms < second_ms ? -1 : 1;
    return first_face - second_face;
}

static int compare_events(const void *left, const void *right) {
    const mx_event *first = left, *second = right;
    return compare_starts(first->onset.ms, first->face, second->onset.ms, second->face);
}

static int compare_unjudged(const void *left, const void *right) {
    const mx_unjudged *first = left, *second = right;
    return compare_starts(first->from_ms, first->face, second->from_ms, second->face);
}

void mx_analysis_run(const mx_model *model, const mx_settings *settings, const mx_input *input,
                     mx_progress *progress, mx_analysis *analysis) {
    *analysis = (mx_analysis){.input = input->path, .model = model};
    mx_reader *reader = NULL;
    mx_analyzer *analyzer = NULL;
    mx_error error;
    bool ok = mx_reader_open(input->path, &input->reading, &reader, &error) &&
              mx_analyzer_open(model, settings, &analyzer, &error);
    if (ok && progress) progress->total = mx_reader_estimate_count(reader);
    ok = ok && read_through(reader, analyzer, progress, analysis, &error);
    mx_analyzer_close(analyzer);
    mx_reader_close(reader);
    if (!ok) {
        mx_analysis_free(analysis);
        analysis->error = error;
    }
    if (analysis->events)
        qsort(analysis->events, analysis->event_count, sizeof(mx_event), compare_events);
    if (analysis->unjudged)
        qsort(analysis->unjudged, analysis->unjudged_count, sizeof(mx_unjudged), compare_unjudged);
}

void mx_analysis_free(mx_analysis *analysis) {
    mx_free(analysis->events);
    mx_free(analysis->unjudged);
    *analysis = (mx_analysis){.input = analysis->input, .model = analysis->model};
}
