#include "pipeline/observer.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "face/align.h"
#include "face/head.h"
#include "motion/estimator.h"
#include "motion/evm.h"
#include "pipeline/flow_only.h"

#include <string.h>

/* Given only onset and apex, the change between them is taken as a ramp of this length. */
static const double PAIR_MS = 200;

/* Over a long way, flow mistakes teeth and new shadows for motion. So where frames lie between
 * onset and apex it goes by hops of about this much movement or turn, each of which costs a run. */
static const float HOP_PX = 1;
static const float HOP_DEGREES = 5;
enum { MOST_HOPS = 6 };
/* A vector longer than this, plus so much for each pixel that the regions moved, is a mismatch. */
static const float LONGEST_PX = 1, LONGEST_PER_PX = 1.5F;

/* EVM breaks down when it takes a movement much further than this, so films are held to it. */
static const float FILM_REACH_PX = 7;

static const mx_colour_map TO_LUMA = {{{MX_LUMA_RED, MX_LUMA_GREEN, MX_LUMA_BLUE, 0}}};

struct mx_observer {
    mx_preprocessing preprocessing;
    mx_simd simd;
    const mx_image_kernels *kernels;
    mx_estimator estimator;
    mx_evm *evm;
    mx_head head;
    mx_plane colours[3], spare[3], cover;
    float pixels[7][MX_CROP_PIXELS];
};

static void enlarge_cells(const mx_observer *self, float *cells, const mx_plane *out) {
    mx_plane grid = mx_plane_over(cells, MX_FIELD_SIDE, MX_FIELD_SIDE);
    float to_grid = (float)MX_FIELD_SIDE / MX_CROP_SIDE;
    self->kernels->warp(&grid, mx_affine_scaling(to_grid, to_grid), out);
}

bool mx_observer_open(mx_preprocessing preprocessing, mx_simd simd, mx_observer **observer,
                      mx_error *error) {
    mx_observer *self = mx_allocate(1, sizeof *self, error);
    if (!self) return false;
    self->preprocessing = preprocessing;
    self->simd = simd;
    self->kernels = MX_PICK_KERNELS(mx_image_kernels, simd);
    for (int c = 0; c < 3; c++) {
        self->colours[c] = mx_crop_plane(self->pixels[c]);
        self->spare[c] = mx_crop_plane(self->pixels[3 + c]);
    }
    self->cover = mx_crop_plane(self->pixels[6]);
    mx_head_init(&self->head);
    enlarge_cells(self, self->head.cover, &self->cover);

    mx_estimator_settings flow = mx_default_estimator_settings(preprocessing.flow_method);
    mx_evm_settings evm = mx_default_evm_settings(MX_CROP_SIDE, MX_CROP_SIDE, 3);
    flow.simd = evm.simd = simd;
    evm.factor = preprocessing.magnification;
    evm.low_hz = preprocessing.low_hz;
    evm.high_hz = preprocessing.high_hz;
    if (!mx_estimator_open(&flow, (mx_size){MX_CROP_SIDE, MX_CROP_SIDE}, &self->estimator, error) ||
        !mx_evm_open(&evm, &self->evm, error)) {
        mx_observer_close(self);
        return false;
    }
    *observer = self;
    return true;
}

void mx_observer_close(mx_observer *observer) {
    if (!observer) return;
    mx_estimator_close(&observer->estimator);
    mx_evm_close(observer->evm);
    mx_free(observer);
}

/* Into `colours`, lined up with the onset. */
static void load(mx_observer *self, const mx_crop *crop, const mx_crop *onset) {
    bool lined_up = mx_crop_distance(onset->anchor, crop->anchor) < 0.01F;
    mx_affine from_onset = mx_affine_then(onset->anchor, mx_affine_inverse(crop->anchor));
    for (int c = 0; c < 3; c++) {
        mx_plane_from_bytes(lined_up ? &self->colours[c] : &self->spare[c], crop->rgb[c]);
        if (!lined_up) self->kernels->warp(&self->spare[c], from_onset, &self->colours[c]);
    }
}

const mx_plane *mx_observer_grey(mx_observer *observer, const mx_crop *crop, const mx_crop *onset) {
    load(observer, crop, onset);
    observer->kernels->map_colours(observer->colours, &TO_LUMA);
    mx_even_out_light(observer->kernels, &observer->colours[0], &observer->colours[1]);
    return &observer->colours[0];
}

static float distance_px(const mx_sample *from, const mx_sample *to) {
    float turn_degrees = mx_distance(from->turn, to->turn);
    return mx_change_between(from, to).size_px + HOP_PX * turn_degrees / HOP_DEGREES;
}

/* Adds the flow from one crop to another, less the head's motion. The estimator holds the first
 * already, and holds the second afterwards. */
static void hop(mx_observer *self, const mx_crop *from, const mx_crop *to, const mx_crop *onset,
                const mx_plane *so_far) {
    const mx_plane *grey = mx_observer_grey(self, to, onset);
    mx_estimator_solve(&self->estimator, grey, &(mx_flow){self->spare[0], self->spare[1]});
    mx_estimator_set_first(&self->estimator, grey);

    mx_field field;
    mx_field_from_flow(self->kernels, &self->spare[0], &self->spare[1], &field);
    mx_head_motion motion =
        mx_head_fit(&self->head, &field, mx_crop_distance(from->sample.pose, to->sample.pose));
    mx_head_motion_field(&self->head, &motion, &field);
    float most_px = LONGEST_PX + LONGEST_PER_PX * distance_px(&from->sample, &to->sample);
    for (int c = 0; c < 2; c++) {
        enlarge_cells(self, c == 0 ? field.u : field.v, &self->spare[2]);
        float *values = self->spare[c].data;
        const float *of_head = self->spare[2].data;
        for (int i = 0; i < MX_CROP_PIXELS; i++)
            values[i] = mx_clamp(values[i] - of_head[i], -most_px, most_px);
    }
    self->kernels->chain(so_far, self->spare);
}

/* The first sample after the onset that the track still holds. */
static int64_t first_after_onset(const mx_rise *rise) {
    int64_t first = rise->apex + 1;
    while (first > mx_trace_oldest(&rise->track->trace) &&
           mx_track_crop(rise->track, first - 1)->sample.moment.frame >
               rise->onset->sample.moment.frame)
        first--;
    return first;
}

static void observe_flow(mx_observer *self, const mx_rise *rise, mx_observation *observation) {
    const mx_trace *trace = &rise->track->trace;
    const mx_plane flow[2] = {mx_crop_plane(observation->flow[0]),
                              mx_crop_plane(observation->flow[1])};
    memset(observation->flow, 0, sizeof observation->flow);
    const mx_crop *from = rise->onset;
    mx_estimator_set_first(&self->estimator, mx_observer_grey(self, from, from));

    int64_t first = first_after_onset(rise);
    const mx_sample *apex = mx_trace_at(trace, rise->apex), *start = &rise->onset->sample;
    float hop_px = fmaxf(HOP_PX, distance_px(start, apex) / MOST_HOPS);
    int hops = 1;
    for (int64_t number = first; number <= rise->apex; number++) {
        const mx_sample *sample = mx_trace_at(trace, number);
        float left_px = distance_px(sample, apex);
        bool nearer = distance_px(start, apex) - left_px >= hop_px && left_px >= hop_px / 2;
        if (number < rise->apex && !(nearer && hops++ < MOST_HOPS)) continue;
        hop(self, from, mx_track_crop(rise->track, number), rise->onset, flow);
        from = mx_track_crop(rise->track, number);
        start = sample;
    }
    /* In a crop that follows the head, the background is what moves. */
    for (int c = 0; c < 2; c++)
        for (int i = 0; i < MX_CROP_PIXELS; i++) observation->flow[c][i] *= self->cover.data[i];
}

/* `spare` is the magnified `colours`. Only the change in brightness is shown, times `gain`, since
 * magnified colour is mostly the codec's noise. */
static void film_frame(mx_observer *self, mx_moment moment, float gain, mx_film *film) {
    mx_evm_render(self->evm, self->colours, self->spare);
    uint8_t (*plain)[4] = film->plain[film->count], (*magnified)[4] = film->magnified[film->count];
    film->moments[film->count++] = moment;
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        float change = 0;
        for (int c = 0; c < 3; c++)
            change += TO_LUMA.mix[0][c] * (self->spare[c].data[i] - self->colours[c].data[i]);
        for (int c = 0; c < 3; c++) {
            float value = self->colours[c].data[i] + 0.5F;
            plain[i][c] = (uint8_t)value;
            magnified[i][c] = (uint8_t)mx_clamp(value + gain * change, 0, 255);
        }
        plain[i][3] = magnified[i][3] = 255;
    }
}

static void observe_appearance(mx_observer *self, const mx_rise *rise, mx_observation *observation,
                               mx_film *film) {
    const mx_crop *onset = rise->onset;
    int64_t first = first_after_onset(rise);
    float moved_px = distance_px(&onset->sample, mx_trace_at(&rise->track->trace, rise->apex));
    float gain = fminf(1, FILM_REACH_PX / (self->preprocessing.magnification * moved_px + 1));
    mx_evm_reset(self->evm);
    load(self, onset, onset);
    mx_evm_push(self->evm, self->colours, onset->sample.moment.ms);
    if (film) {
        film->count = 0;
        film_frame(self, onset->sample.moment, gain, film);
    }
    for (int64_t number = first; number <= rise->apex; number++) {
        const mx_crop *crop = mx_track_crop(rise->track, number);
        load(self, crop, onset);
        mx_evm_push(self->evm, self->colours,
                    rise->is_pair ? onset->sample.moment.ms + PAIR_MS : crop->sample.moment.ms);
        int64_t frames_due = (number - first + 1) * (MX_FILM_FRAMES - 1) / (rise->apex - first + 1);
        if (film && frames_due >= film->count) film_frame(self, crop->sample.moment, gain, film);
    }
    mx_evm_render(self->evm, self->colours, self->spare);
    for (int c = 0; c < 3; c++) mx_plane_to_bytes(&self->spare[c], observation->appearance[c]);
    observation->has_appearance = true;
}

void mx_observe(mx_observer *observer, const mx_rise *rise, mx_observation *observation,
                mx_evidence *evidence) {
    observe_flow(observer, rise, observation);
    const bool imitates = observer->preprocessing.imitates_flow_file;
    /* A flow file has no appearance, so then only the film needs it. */
    if (evidence || !imitates)
        observe_appearance(observer, rise, observation, evidence ? &evidence->film : NULL);
    if (evidence) memcpy(evidence->flow, observation->flow, sizeof evidence->flow);
    if (imitates) mx_imitate_flow_file(observation, observer->simd);
}
