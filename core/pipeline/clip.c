#include "pipeline/clip.h"

#include "base/memory.h"
#include "motion/apex.h"
#include "motion/dc_rois.h"
#include "pipeline/curves.h"
#include "pipeline/observer.h"

/* A face at rest creeps away from its first frame at up to this speed. */
static const float DRIFT_PX_PER_MS = 0.00005F;

struct mx_clip {
    mx_clip_settings settings;
    mx_scene scene;
    mx_observer *observer;
    mx_apex_search search; /* by flow; it says whether the face moved, whoever finds the apex */
    mx_dc_rois *dc_rois;   /* NULL unless it finds the apex */
    mx_arc arc;            /* through the apex that was found */
    bool over;             /* a face moved, and then its track broke */
    int64_t observed_apex;
    mx_moment apex;
    mx_crop onset;
    mx_observation observation;
};

mx_clip_settings mx_default_clip_settings(void) {
    return (mx_clip_settings){
        .preprocessing = mx_default_preprocessing(), .sensitivity = 0.5F, .simd = mx_best_simd()};
}

static bool moved(const mx_clip *clip) {
    const mx_arc *arc = &clip->search.arc;
    float drift_px = DRIFT_PX_PER_MS * (float)(arc->apex_ms - arc->onset.moment.ms);
    if (clip->scene.totals.frames == 2) drift_px = 0;
    return arc->change.strength_px >=
           mx_least_strength_px(clip->settings.sensitivity) + fminf(drift_px, MX_FAINT_PX);
}

static void observe(mx_clip *clip, int64_t apex) {
    if (apex == clip->observed_apex) return;
    const mx_track *track = clip->scene.slots[0].track;
    mx_rise rise = {&clip->onset, track, apex, .is_pair = clip->scene.totals.frames == 2};
    mx_observe(clip->observer, &rise, &clip->observation, clip->settings.evidence);
    clip->observed_apex = apex;
    clip->apex = mx_track_crop(track, apex)->sample.moment;
}

static bool sample_added(void *listener, int slot, mx_error *error) {
    (void)error;
    mx_clip *clip = listener;
    const mx_track *track = clip->scene.slots[slot].track;
    if (clip->over) return true;
    if (track->trace.count == 1) {
        clip->search = (mx_apex_search){0};
        clip->onset = *mx_track_crop(track, 0);
        clip->observed_apex = -1;
    }
    mx_apex_update(&clip->search, &track->trace, false);
    if (clip->settings.evidence)
        mx_curves_add(&clip->settings.evidence->curves, &clip->search.arc.onset,
                      mx_trace_at(&track->trace, track->trace.count - 1));
    /* The best apex so far is observed while the frames that lead up to it are still held. */
    if (!clip->settings.ends_at_apex &&
        track->trace.count - clip->search.arc.apex >= MX_TRACE_LENGTH / 2)
        observe(clip, clip->search.arc.apex);
    return true;
}

static const mx_plane *grey_of(void *context, int number) {
    const mx_clip *clip = context;
    return mx_observer_grey(clip->observer, mx_track_crop(clip->scene.slots[0].track, number),
                            &clip->onset);
}

/* D&C-RoIs needs all of a clip at once, so flow finds the apex of one that outlasts the track. */
static mx_arc final_arc(mx_clip *clip, const mx_trace *trace) {
    const mx_arc *by_flow = &clip->search.arc;
    if (!clip->dc_rois || trace->count <= 2 || trace->count > MX_TRACE_LENGTH) return *by_flow;
    /* Flow cannot tell whether a faint movement relaxed; data sets cut their clips where it has. */
    bool ends_at_rest = by_flow->relaxed || by_flow->change.strength_px < MX_FAINT_PX;
    mx_dc_rois_clip frames = {trace, ends_at_rest, grey_of, clip};
    return mx_arc_through(trace, mx_dc_rois_find(clip->dc_rois, &frames));
}

static bool track_ended(void *listener, int slot, bool broken, mx_error *error) {
    (void)error;
    mx_clip *clip = listener;
    const mx_trace *trace = &clip->scene.slots[slot].track->trace;
    if (clip->over) return true;
    mx_apex_update(&clip->search, trace, true);
    clip->arc = final_arc(clip, trace);
    observe(clip, clip->settings.ends_at_apex ? trace->count - 1 : clip->arc.apex);
    /* A faint change that a break cut short may be drift, so what follows the break is preferred.
     */
    const mx_arc *arc = &clip->search.arc;
    clip->over = moved(clip) && (!broken || arc->relaxed || arc->change.strength_px >= MX_FAINT_PX);
    return true;
}

bool mx_clip_open(const mx_clip_settings *settings, mx_clip **clip, mx_error *error) {
    mx_clip *self = mx_allocate(1, sizeof *self, error);
    if (!self) return false;
    self->settings = *settings;
    mx_scene_settings scene = {.finder = settings->finder,
                               .slots = 1,
                               .trusted = settings->ends_at_apex,
                               .simd = settings->simd,
                               .listener = {sample_added, track_ended, self}};
    bool by_dc_rois =
        settings->preprocessing.apex_finder == MX_APEX_DC_ROIS && !settings->ends_at_apex;
    if (!mx_scene_init(&self->scene, &scene, error) ||
        (by_dc_rois && !mx_dc_rois_open(settings->simd, &self->dc_rois, error)) ||
        !mx_observer_open(settings->preprocessing, settings->simd, &self->observer, error)) {
        mx_clip_close(self);
        return false;
    }
    *clip = self;
    return true;
}

void mx_clip_close(mx_clip *clip) {
    if (!clip) return;
    mx_observer_close(clip->observer);
    mx_dc_rois_close(clip->dc_rois);
    mx_scene_free(&clip->scene);
    mx_free(clip);
}

const mx_scene *mx_clip_scene(const mx_clip *clip) { return &clip->scene; }

void mx_clip_reset(mx_clip *clip) {
    mx_scene_reset(&clip->scene);
    clip->over = false;
}

bool mx_clip_push(mx_clip *clip, const mx_frame *frame, mx_error *error) {
    return mx_scene_push(&clip->scene, frame, error);
}

bool mx_clip_finish(mx_clip *clip, mx_clip_timing *timing, mx_observation *observation,
                    mx_error *error) {
    if (!mx_scene_finish(&clip->scene, error)) return false;
    *timing = (mx_clip_timing){.moved = moved(clip),
                               .faint = clip->search.arc.change.strength_px < MX_FAINT_PX,
                               .truncated = !clip->arc.relaxed,
                               .onset = clip->onset.sample.moment,
                               .apex = clip->apex,
                               .offset = clip->arc.offset};
    *observation = clip->observation;
    return true;
}
