#include "pipeline/watch.h"

#include "base/memory.h"
#include "motion/spotter.h"
#include "pipeline/curves.h"

/* What must outlast the track's short memory, for one of the spotter's spots. */
typedef struct {
    mx_crop onset;
    mx_moment apex;
    mx_recognition recognition;
} candidate;

struct mx_watch {
    mx_workbench *bench;
    const mx_track *track;
    int face;
    mx_spotter spotter;
    candidate candidates[MX_MAX_SPOTS];
    mx_evidence *evidence;        /* one for each candidate, or NULL */
    mx_observation *observations; /* likewise: with backbones, they take the recognitions' place */
};

bool mx_watch_open(mx_workbench *bench, const mx_track *track, mx_watch **watch, mx_error *error) {
    mx_watch *self = mx_allocate(1, sizeof *self, error);
    if (!self) return false;
    self->bench = bench;
    self->track = track;
    if (bench->keeps_evidence)
        self->evidence = mx_allocate(MX_MAX_SPOTS, sizeof *self->evidence, error);
    if (bench->requests)
        self->observations = mx_allocate(MX_MAX_SPOTS, sizeof *self->observations, error);
    if ((bench->keeps_evidence && !self->evidence) || (bench->requests && !self->observations)) {
        mx_watch_close(self);
        return false;
    }
    *watch = self;
    return true;
}

void mx_watch_close(mx_watch *watch) {
    if (!watch) return;
    mx_free(watch->observations);
    mx_free(watch->evidence);
    mx_free(watch);
}

static mx_evidence *evidence_of(const mx_watch *watch, int place) {
    return watch->evidence ? &watch->evidence[place] : NULL;
}

/* Brings a candidate's curves up to the latest sample. */
static void extend_curves(const mx_watch *watch, int place, int64_t from) {
    const mx_trace *trace = &watch->track->trace;
    for (int64_t number = from; watch->evidence && number < trace->count; number++)
        mx_curves_add(&watch->evidence[place].curves, &watch->candidates[place].onset.sample,
                      mx_trace_at(trace, number));
}

static void began(void *listener, int place, int64_t onset) {
    mx_watch *watch = listener;
    watch->candidates[place].onset = *mx_track_crop(watch->track, onset);
    extend_curves(watch, place, onset);
}

static float judge(void *listener, int place, int64_t apex) {
    mx_watch *watch = listener;
    mx_workbench *bench = watch->bench;
    candidate *judged = &watch->candidates[place];
    mx_rise rise = {.onset = &judged->onset, .track = watch->track, .apex = apex};
    mx_observe(bench->observer, &rise, &bench->observation, evidence_of(watch, place));
    judged->apex = mx_track_crop(watch->track, apex)->sample.moment;
    if (bench->requests) { /* such a model takes every movement for an expression */
        watch->observations[place] = bench->observation;
        return 1;
    }
    mx_recognize(bench->recognizer, &bench->observation, &judged->recognition);
    return 1 - judged->recognition.nature[MX_NATURE_NONE];
}

static bool found(void *listener, int place, mx_moment offset, bool truncated, mx_error *error) {
    mx_watch *watch = listener;
    const candidate *chosen = &watch->candidates[place];
    mx_event event = {.face = watch->face,
                      .truncated = truncated,
                      .onset = chosen->onset.sample.moment,
                      .apex = chosen->apex,
                      .offset = offset};
    if (watch->bench->requests)
        return mx_requests_add(watch->bench->requests, event, &watch->observations[place],
                               evidence_of(watch, place), error);
    return mx_results_add_event(&watch->bench->results, event, &chosen->recognition,
                                evidence_of(watch, place), error);
}

static bool covered(void *listener, double from_ms, double to_ms, mx_error *error) {
    mx_watch *watch = listener;
    mx_unjudged stretch = {watch->face, MX_REASON_NOT_VISIBLE, from_ms, to_ms};
    return mx_results_add_unjudged(&watch->bench->results, stretch, error);
}

bool mx_watch_sample(mx_watch *watch, int face, mx_error *error) {
    const mx_trace *trace = &watch->track->trace;
    if (trace->count == 1)
        mx_spotter_start(&watch->spotter, watch->bench->sensitivity, face == watch->face,
                         (mx_spot_listener){began, judge, found, covered, watch});
    watch->face = face;
    for (int place = 0; place < MX_MAX_SPOTS; place++)
        if (watch->spotter.spots[place].open) extend_curves(watch, place, trace->count - 1);
    return mx_spotter_update(&watch->spotter, trace, error);
}

bool mx_watch_end(mx_watch *watch, bool broken, mx_error *error) {
    return mx_spotter_finish(&watch->spotter, &watch->track->trace, broken, error);
}
