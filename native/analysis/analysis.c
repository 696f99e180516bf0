#include "analysis/analysis.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct {
    mx_reader *reader;
    mx_analyzer *analyzer;
    const mx_backbone_set *backbones;
    bool keeps_timeline, keeps_stamps;
    mx_progress_share progress;
    int64_t expected_frames, steps_shown;
} stream;

static bool answer_requests(const stream *from, mx_error *error) {
    mx_request request;
    bool ok = true;
    while (ok && mx_analyzer_next_request(from->analyzer, &request)) {
        const mx_backbones *records = mx_backbone_set_records(from->backbones);
        const size_t count = (size_t)records->items[request.backbone].feature_count;
        float *features = mx_allocate(count, sizeof *features, error);
        ok = features &&
             mx_backbone_set_run(from->backbones, request.backbone, request.input, features,
                                 error) &&
             mx_analyzer_answer(from->analyzer, features, count, error);
        mx_free(features);
    }
    return ok;
}

static bool take_events(mx_analyzer *analyzer, mx_analysis *analysis, mx_error *error) {
    mx_event event;
    while (mx_analyzer_next_event(analyzer, &event)) {
        mx_finding *findings = mx_grow(analysis->findings, &analysis->finding_capacity,
                                       analysis->finding_count + 1, sizeof *findings, error);
        if (!findings) return false;
        analysis->findings = findings;
        mx_finding *finding = &findings[analysis->finding_count++];
        *finding = (mx_finding){.event = event};
        const mx_evidence *evidence = mx_analyzer_evidence(analyzer);
        if (evidence && !mx_exhibit_make(evidence, &finding->exhibit, error)) return false;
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

static bool take_faces(const mx_analyzer *analyzer, double ms, mx_analysis *analysis,
                       mx_error *error) {
    mx_face faces[MX_MAX_FACES];
    int count = mx_analyzer_faces(analyzer, faces);
    for (int index = 0; index < count; index++)
        if (!mx_timeline_add(&analysis->timeline, &faces[index], ms, error)) return false;
    return true;
}

static bool take_stamp(const mx_reader *reader, double ms, mx_analysis *analysis, mx_error *error) {
    mx_stamp *stamps = mx_grow(analysis->stamps, &analysis->stamp_capacity,
                               analysis->stamp_count + 1, sizeof *stamps, error);
    if (!stamps) return false;
    analysis->stamps = stamps;
    stamps[analysis->stamp_count++] = (mx_stamp){mx_reader_frame_number(reader), ms};
    return true;
}

static void show_progress(stream *from, int64_t frames) {
    int64_t steps = frames, share = from->progress.steps;
    if (share > 0 && frames > from->expected_frames) return;
    if (share > 0) steps = share * frames / from->expected_frames;
    mx_progress_add(from->progress.bar, steps - from->steps_shown);
    from->steps_shown = steps;
}

static bool push(stream *from, const mx_frame *frame, mx_analysis *analysis, mx_error *error) {
    show_progress(from, mx_analyzer_totals(from->analyzer).frames + 1);
    return mx_analyzer_push(from->analyzer, frame, error) &&
           (!from->keeps_timeline || take_faces(from->analyzer, frame->ms, analysis, error)) &&
           (!from->keeps_stamps || take_stamp(from->reader, frame->ms, analysis, error));
}

static bool read_through(stream *from, mx_analysis *analysis, mx_error *error) {
    from->expected_frames = mx_reader_estimate_count(from->reader);
    if (from->progress.steps == 0) from->progress.bar->total = from->expected_frames;
    const mx_frame *frame;
    do {
        if (!mx_reader_advance(from->reader, &frame, error)) return false;
        bool needs_pixels = frame && mx_analyzer_needs_pixels(from->analyzer, frame);
        if (needs_pixels && !mx_reader_load(from->reader, error)) return false;
        bool ok =
            frame ? push(from, frame, analysis, error) : mx_analyzer_flush(from->analyzer, error);
        if (!ok || !answer_requests(from, error) || !take_events(from->analyzer, analysis, error) ||
            !take_unjudged(from->analyzer, analysis, error))
            return mx_fail_in(error, "%s", analysis->input);
    } while (frame);
    analysis->totals = mx_analyzer_totals(from->analyzer);
    return true;
}

static int compare_starts(double first_ms, int first_face, double second_ms, int second_face) {
    if (first_ms != second_ms) return first_ms < second_ms ? -1 : 1;
    return first_face - second_face;
}

static int compare_findings(const void *left, const void *right) {
    const mx_event *first = &((const mx_finding *)left)->event;
    const mx_event *second = &((const mx_finding *)right)->event;
    return compare_starts(first->onset.ms, first->face, second->onset.ms, second->face);
}

static int compare_unjudged(const void *left, const void *right) {
    const mx_unjudged *first = left, *second = right;
    return compare_starts(first->from_ms, first->face, second->from_ms, second->face);
}

void mx_analysis_run(const mx_model *model, const mx_backbone_set *backbones,
                     const mx_settings *settings, const mx_input *input, mx_progress_share progress,
                     mx_analysis *analysis) {
    *analysis = (mx_analysis){.input = input->path, .model = model};
    stream from = {.backbones = backbones,
                   .keeps_timeline = settings->evidence,
                   .keeps_stamps = input->keeps_stamps,
                   .progress = progress};
    mx_error error;
    bool ok = mx_reader_open(input->path, &input->reading, &from.reader, &error) &&
              mx_analyzer_open(model, settings, &from.analyzer, &error) &&
              read_through(&from, analysis, &error);
    mx_analyzer_close(from.analyzer);
    mx_reader_close(from.reader);
    if (progress.steps > 0) mx_progress_add(progress.bar, progress.steps - from.steps_shown);
    if (!ok) {
        mx_analysis_free(analysis);
        analysis->error = error;
    }
    if (analysis->findings)
        qsort(analysis->findings, analysis->finding_count, sizeof(mx_finding), compare_findings);
    if (analysis->unjudged)
        qsort(analysis->unjudged, analysis->unjudged_count, sizeof(mx_unjudged), compare_unjudged);
}

void mx_analysis_free(mx_analysis *analysis) {
    for (size_t index = 0; index < analysis->finding_count; index++)
        mx_exhibit_free(analysis->findings[index].exhibit);
    mx_timeline_free(&analysis->timeline);
    mx_free(analysis->stamps);
    mx_free(analysis->findings);
    mx_free(analysis->unjudged);
    *analysis = (mx_analysis){.input = analysis->input, .model = analysis->model};
}
