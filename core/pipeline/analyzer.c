/* The public analyzer: a clip with `single`, and otherwise a scene with a watch on each face. */
#include "base/memory.h"
#include "pipeline/clip.h"
#include "pipeline/watch.h"

/* `movement_px` compares a face with how it was this long ago: about a micro-expression's rise. */
static const double LATELY_MS = 200;

/* Frames are missing where a step is this long, and so many times the one before it. */
static const double GAP_MS = 400, GAP_STEPS = 3;

/* One for each slot, and one for the faces that got none. */
enum { CROWD = MX_MAX_FACES, STRETCHES };

struct mx_analyzer {
    mx_workbench bench;
    mx_clip *clip;
    mx_evidence *clip_evidence;
    bool clip_is_reported;
    mx_scene scene;
    mx_watch *watches[MX_MAX_FACES];
    mx_unjudged stretches[STRETCHES]; /* open where they have a reason */
};

mx_settings mx_default_settings(void) {
    mx_clip_settings clip = mx_default_clip_settings();
    return (mx_settings){.sensitivity = clip.sensitivity, .simd = clip.simd};
}

static const mx_scene *scene_of(const mx_analyzer *analyzer) {
    return analyzer->clip ? mx_clip_scene(analyzer->clip) : &analyzer->scene;
}

static bool sample_added(void *listener, int slot, mx_error *error) {
    mx_analyzer *analyzer = listener;
    const mx_scene_slot *seen = &analyzer->scene.slots[slot];
    mx_watch **watch = &analyzer->watches[slot];
    return (*watch || mx_watch_open(&analyzer->bench, seen->track, watch, error)) &&
           mx_watch_sample(*watch, seen->id, error);
}

static bool track_ended(void *listener, int slot, bool broken, mx_error *error) {
    const mx_analyzer *analyzer = listener;
    return mx_watch_end(analyzer->watches[slot], broken, error);
}

static bool open_clip(mx_analyzer *self, const mx_model *model, const mx_settings *settings,
                      mx_error *error) {
    if (settings->evidence) self->clip_evidence = mx_allocate(1, sizeof(mx_evidence), error);
    if (settings->evidence && !self->clip_evidence) return false;
    mx_clip_settings clip = {.finder = settings->finder,
                             .preprocessing = mx_model_preprocessing(model),
                             .sensitivity = settings->sensitivity,
                             .evidence = self->clip_evidence,
                             .simd = settings->simd};
    return mx_clip_open(&clip, &self->clip, error);
}

static bool open_scene(mx_analyzer *self, const mx_model *model, const mx_settings *settings,
                       mx_error *error) {
    self->bench.sensitivity = settings->sensitivity;
    self->bench.keeps_evidence = settings->evidence;
    mx_scene_settings scene = {.finder = settings->finder,
                               .slots = settings->finder ? MX_MAX_FACES : 1,
                               .picky = true,
                               .simd = settings->simd,
                               .listener = {sample_added, track_ended, self}};
    return mx_scene_init(&self->scene, &scene, error) &&
           mx_observer_open(mx_model_preprocessing(model), settings->simd, &self->bench.observer,
                            error);
}

bool mx_analyzer_open(const mx_model *model, const mx_settings *settings, mx_analyzer **analyzer,
                      mx_error *error) {
    if (!(settings->sensitivity >= 0 && settings->sensitivity <= 1))
        return mx_fail(error, MX_ERROR_ARGUMENT, "sensitivity must be from 0 to 1, not %g",
                       settings->sensitivity);
    if (mx_model_has_backbones(model) && !settings->runs_backbones)
        return mx_fail(error, MX_ERROR_UNAVAILABLE,
                       "this model needs backbones, which its caller must run: set runs_backbones, "
                       "and answer mx_analyzer_next_request");
    mx_analyzer *self = mx_allocate(1, sizeof *self, error);
    if (!self) return false;
    if (!(settings->single ? open_clip : open_scene)(self, model, settings, error) ||
        !mx_recognizer_open(model, settings->simd, &self->bench.recognizer, error) ||
        (mx_model_has_backbones(model) &&
         !mx_requests_open(model, settings->simd, &self->bench.requests, error))) {
        mx_analyzer_close(self);
        return false;
    }
    *analyzer = self;
    return true;
}

void mx_analyzer_close(mx_analyzer *analyzer) {
    if (!analyzer) return;
    for (int slot = 0; slot < MX_MAX_FACES; slot++) mx_watch_close(analyzer->watches[slot]);
    mx_scene_free(&analyzer->scene);
    mx_clip_close(analyzer->clip);
    mx_free(analyzer->clip_evidence);
    mx_results_free(&analyzer->bench.results);
    mx_requests_close(analyzer->bench.requests);
    mx_recognizer_close(analyzer->bench.recognizer);
    mx_observer_close(analyzer->bench.observer);
    mx_free(analyzer);
}

void mx_analyzer_reset(mx_analyzer *analyzer) {
    if (analyzer->clip) mx_clip_reset(analyzer->clip);
    analyzer->clip_is_reported = false;
    mx_scene_reset(&analyzer->scene);
    if (analyzer->bench.requests) mx_requests_clear(analyzer->bench.requests);
    mx_results_free(&analyzer->bench.results);
    for (int slot = 0; slot < STRETCHES; slot++) analyzer->stretches[slot] = (mx_unjudged){0};
    for (int slot = 0; slot < MX_MAX_FACES; slot++) {
        mx_watch_close(analyzer->watches[slot]);
        analyzer->watches[slot] = NULL;
    }
}

static bool end_stretch(mx_analyzer *analyzer, int slot, double ms, mx_error *error) {
    mx_unjudged stretch = analyzer->stretches[slot];
    analyzer->stretches[slot].reason = MX_REASON_NONE;
    stretch.to_ms = ms;
    return stretch.reason == MX_REASON_NONE ||
           mx_results_add_unjudged(&analyzer->bench.results, stretch, error);
}

static bool note_stretch(mx_analyzer *analyzer, int slot, mx_unjudged now, mx_error *error) {
    mx_unjudged *stretch = &analyzer->stretches[slot];
    if (stretch->face == now.face && stretch->reason == now.reason) return true;
    if (!end_stretch(analyzer, slot, now.from_ms, error)) return false;
    *stretch = now;
    return true;
}

/* A face that has gone stays unjudged until it is back, or its slot goes to another. */
static bool note_stretches(mx_analyzer *analyzer, double ms, mx_error *error) {
    const mx_scene *scene = scene_of(analyzer);
    const mx_tracker *tracker = &scene->tracker;
    for (int slot = 0; slot < MX_MAX_FACES; slot++) {
        mx_unjudged now = {scene->slots[slot].id, scene->slots[slot].reason, ms, ms};
        if (tracker->faces[slot].known && !note_stretch(analyzer, slot, now, error)) return false;
    }
    mx_reason reason = tracker->crowded ? MX_REASON_TOO_MANY : MX_REASON_NONE;
    return note_stretch(analyzer, CROWD, (mx_unjudged){tracker->crowd_id, reason, ms, ms}, error);
}

/* Nothing is known of the time before the first face, nor of a gap between two frames. */
static bool note_blind_time(mx_analyzer *analyzer, mx_totals before, double before_ms,
                            mx_error *error) {
    const mx_scene *scene = scene_of(analyzer);
    mx_unjudged stretch = {0, MX_REASON_NOT_VISIBLE, scene->first_ms, scene->latest.ms};
    if (before.frames == 0 || scene->totals.frames_with_face == 0) return true;
    if (before.frames_with_face == 0)
        return mx_results_add_unjudged(&analyzer->bench.results, stretch, error);

    double last_step_ms = scene->first_ms + before.duration_ms - before_ms;
    if (before.frames < 2 || stretch.to_ms - before_ms < fmax(GAP_MS, GAP_STEPS * last_step_ms))
        return true;
    stretch.from_ms = before_ms + last_step_ms;
    for (int slot = 0; slot < MX_MAX_FACES; slot++) {
        stretch.face = scene->slots[slot].id;
        if (scene->slots[slot].following && analyzer->stretches[slot].reason == MX_REASON_NONE &&
            !mx_results_add_unjudged(&analyzer->bench.results, stretch, error))
            return false;
    }
    return true;
}

bool mx_analyzer_needs_pixels(const mx_analyzer *analyzer, const mx_frame *frame) {
    return mx_scene_needs_pixels(scene_of(analyzer), frame);
}

bool mx_analyzer_push(mx_analyzer *analyzer, const mx_frame *frame, mx_error *error) {
    mx_totals before = scene_of(analyzer)->totals;
    double before_ms = scene_of(analyzer)->latest.ms;
    bool pushed = analyzer->clip ? mx_clip_push(analyzer->clip, frame, error)
                                 : mx_scene_push(&analyzer->scene, frame, error);
    return pushed && note_blind_time(analyzer, before, before_ms, error) &&
           note_stretches(analyzer, frame->ms, error);
}

static bool report_clip(mx_analyzer *analyzer, mx_error *error) {
    mx_workbench *bench = &analyzer->bench;
    mx_clip_timing timing;
    if (!mx_clip_finish(analyzer->clip, &timing, &bench->observation, error)) return false;
    if (!timing.moved || analyzer->clip_is_reported) return true;
    mx_event event = {.truncated = timing.truncated,
                      .onset = timing.onset,
                      .apex = timing.apex,
                      .offset = timing.offset};
    if (bench->requests) {
        analyzer->clip_is_reported = mx_requests_add(bench->requests, event, &bench->observation,
                                                     analyzer->clip_evidence, error);
        return analyzer->clip_is_reported;
    }
    mx_recognition recognition;
    mx_recognize(bench->recognizer, &bench->observation, &recognition);
    if (timing.faint && recognition.nature[MX_NATURE_NONE] > 0.5F) return true;
    analyzer->clip_is_reported =
        mx_results_add_event(&bench->results, event, &recognition, analyzer->clip_evidence, error);
    return analyzer->clip_is_reported;
}

bool mx_analyzer_flush(mx_analyzer *analyzer, mx_error *error) {
    if (!(analyzer->clip ? report_clip(analyzer, error) : mx_scene_finish(&analyzer->scene, error)))
        return false;
    const mx_scene *scene = scene_of(analyzer);
    for (int slot = 0; slot < STRETCHES; slot++)
        if (!end_stretch(analyzer, slot, scene->first_ms + scene->totals.duration_ms, error))
            return false;
    return true;
}

bool mx_analyzer_next_request(mx_analyzer *analyzer, mx_request *request) {
    return analyzer->bench.requests && mx_requests_next(analyzer->bench.requests, request);
}

bool mx_analyzer_answer(mx_analyzer *analyzer, const float *features, size_t count,
                        mx_error *error) {
    mx_workbench *bench = &analyzer->bench;
    mx_request request;
    if (!mx_analyzer_next_request(analyzer, &request))
        return mx_fail(error, MX_ERROR_ARGUMENT, "there is no request to answer");
    return mx_requests_answer(bench->requests, features, count, bench->recognizer, &bench->results,
                              error);
}

bool mx_analyzer_next_event(mx_analyzer *analyzer, mx_event *event) {
    return mx_results_next_event(&analyzer->bench.results, event);
}

bool mx_analyzer_next_unjudged(mx_analyzer *analyzer, mx_unjudged *stretch) {
    return mx_results_next_unjudged(&analyzer->bench.results, stretch);
}

const mx_evidence *mx_analyzer_evidence(const mx_analyzer *analyzer) {
    return analyzer->bench.results.evidence;
}

static float movement_lately(const mx_trace *trace) {
    int64_t latest = trace->count - 1, before = latest;
    while (before > mx_trace_oldest(trace) &&
           mx_trace_ms(trace, latest) - mx_trace_ms(trace, before) < LATELY_MS)
        before--;
    float strength_px =
        mx_change_between(mx_trace_at(trace, before), mx_trace_at(trace, latest)).strength_px;
    return strength_px > 0 ? strength_px : 0;
}

int mx_analyzer_faces(const mx_analyzer *analyzer, mx_face faces[MX_MAX_FACES]) {
    static const mx_point CORNERS[4] = {
        {0, 0}, {MX_CROP_SIDE, 0}, {MX_CROP_SIDE, MX_CROP_SIDE}, {0, MX_CROP_SIDE}};
    const mx_scene *scene = scene_of(analyzer);
    int count = 0;
    for (int slot = 0; slot < MX_MAX_FACES; slot++) {
        const mx_scene_slot *seen = &scene->slots[slot];
        if (!scene->tracker.faces[slot].present) continue;
        mx_affine pose = seen->following ? seen->track->pose : scene->tracker.faces[slot].pose;
        mx_face *face = &faces[count++];
        *face = (mx_face){.id = scene->tracker.faces[slot].id, .reason = seen->reason};
        for (int i = 0; i < 4; i++) face->corners[i] = mx_affine_apply(pose, CORNERS[i]);
        if (seen->following) face->movement_px = movement_lately(&seen->track->trace);
    }
    return count;
}

mx_totals mx_analyzer_totals(const mx_analyzer *analyzer) { return scene_of(analyzer)->totals; }
