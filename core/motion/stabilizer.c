#include "motion/stabilizer.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "face/align.h"
#include "face/head.h"
#include "motion/tvl1.h"

#include <math.h>

/* Half the crop's side: a quarter of the work, and regions are far coarser still. */
enum { SIDE = MX_CROP_SIDE / 2 };

/* A crop that was off by more than this is cut again, as flow is truest near zero. */
static const float RECUT_PX = 1.5F;
enum { MOST_CUTS = 3 };

/* Each new key frame adds a little drift, but flow over a long way jumps to wrong matches. */
static const double KEY_LIFE_MS = 1495;
static const float KEY_SHIFT_PX = 1;
static const float KEY_TURN_DEGREES = 3;
static const float KEY_MATCH = 0.85F;
/* A frame in mid-blink makes a poor key. */
static const float KEY_EYES_PX = 0.5F;

/* No head has the average shape, so taking a turn out leaves errors, mostly along the turn. This
 * much of a region's step, for each degree turned in that step, is put down to them. */
static const float YAW_ERROR_PX = 0.35F;
static const float PITCH_ERROR_PX = 0.12F;
static const float CROSS_ERROR_PX = 0.04F;

/* Likewise for each degree of roll beyond a calm speed, since it shifts the shading. */
static const float ROLL_ERROR_PX = 0.25F;
static const float CALM_DEGREES_PER_MS = 0.015F;

/* Drift adds up along a chain of keys. So the key from before a movement is kept this long, and
 * becomes the key again when the face is back within this much of it. */
static const double HOME_LIFE_MS = 9990;
static const float HOME_PX = 0.6F;

typedef struct {
    mx_tvl1 *tvl1; /* holds its pyramid */
    float grey[SIDE * SIDE];
    mx_affine pose;
    double ms;
    mx_shifts shifts; /* of its sample */
} key_frame;

/* The face against a key frame. */
typedef struct {
    mx_shifts shifts;
    mx_point turn;
    mx_affine pose;
    float match;
} departure;

struct mx_stabilizer {
    mx_sampler *sampler;
    const mx_image_kernels *kernels;
    mx_head head;
    mx_region_map regions;
    key_frame frames[2], *key, *home;
    bool away;         /* there is a home to go back to */
    mx_sample last;    /* the sample last accepted */
    float yaw_degrees; /* at that sample, from facing the camera */
    departure at_last, measured;
    bool measured_home; /* `measured` is against the home, not the key */
    float grey[SIDE * SIDE], blur[SIDE * SIDE];
    float u[SIDE * SIDE], v[SIDE * SIDE];
};

bool mx_stabilizer_open(mx_sampler *sampler, mx_simd simd, mx_stabilizer **stabilizer,
                        mx_error *error) {
    mx_stabilizer *self = mx_allocate(1, sizeof *self, error);
    if (!self) return false;
    self->sampler = sampler;
    self->kernels = MX_PICK_KERNELS(mx_image_kernels, simd);
    mx_head_init(&self->head);
    mx_region_map_init(&self->regions);
    self->key = &self->frames[0];
    self->home = &self->frames[1];
    mx_tvl1_settings settings = mx_tracking_tvl1_settings(SIDE, SIDE);
    settings.simd = simd;
    if (!mx_tvl1_open(&settings, &self->key->tvl1, error) ||
        !mx_tvl1_open(&settings, &self->home->tvl1, error)) {
        mx_stabilizer_close(self);
        return false;
    }
    *stabilizer = self;
    return true;
}

void mx_stabilizer_close(mx_stabilizer *stabilizer) {
    if (!stabilizer) return;
    for (int i = 0; i < 2; i++) mx_tvl1_close(stabilizer->frames[i].tvl1);
    mx_free(stabilizer);
}

static mx_plane square(float *values) { return mx_plane_over(values, SIDE, SIDE); }

static bool cut(mx_stabilizer *self, const mx_frame *frame, mx_affine pose, const mx_plane *grey,
                mx_error *error) {
    float scale = (float)MX_CROP_SIDE / SIDE;
    mx_affine map = mx_affine_then(mx_affine_scaling(scale, scale), pose);
    if (!mx_sampler_crop(self->sampler, frame, map, MX_GREY, grey, error)) return false;
    mx_plane blur = square(self->blur);
    mx_even_out_light(self->kernels, grey, &blur);
    return true;
}

/* The frame of the sample last accepted becomes the key. */
static bool take_key(mx_stabilizer *self, const mx_frame *frame, mx_error *error) {
    mx_plane grey = square(self->key->grey);
    if (!cut(self, frame, self->last.pose, &grey, error)) return false;
    mx_tvl1_set_first(self->key->tvl1, &grey);
    self->key->pose = self->last.pose;
    self->key->shifts = self->last.shifts;
    self->key->ms = frame->ms;
    self->at_last = (departure){0};
    return true;
}

bool mx_stabilizer_start(mx_stabilizer *stabilizer, const mx_frame *frame, mx_affine pose,
                         mx_sample *sample, mx_error *error) {
    *sample = stabilizer->last = (mx_sample){.moment.ms = frame->ms, .pose = pose, .match = 1};
    stabilizer->away = false;
    return take_key(stabilizer, frame, error);
}

/* Pearson's correlation of the key with the nearest pixels that the flow leads to, on every other
 * pixel of the middle of the face. */
static float match(const mx_stabilizer *self, const key_frame *key) {
    float count = 0, sum_a = 0, sum_b = 0, sum_aa = 0, sum_bb = 0, sum_ab = 0;
    for (int y = SIDE / 14; y < SIDE * 13 / 14; y += 2) {
        for (int x = SIDE / 5; x < SIDE * 4 / 5; x += 2) {
            int at = y * SIDE + x;
            int to_x = (int)mx_clamp((float)x + self->u[at] + 0.5F, 0, SIDE - 1);
            int to_y = (int)mx_clamp((float)y + self->v[at] + 0.5F, 0, SIDE - 1);
            float a = key->grey[at] - 128, b = self->grey[to_y * SIDE + to_x] - 128;
            count++;
            sum_a += a;
            sum_b += b;
            sum_aa += a * a;
            sum_bb += b * b;
            sum_ab += a * b;
        }
    }
    float spread = (sum_aa - sum_a * sum_a / count) * (sum_bb - sum_b * sum_b / count);
    return spread > 1 ? (sum_ab - sum_a * sum_b / count) / sqrtf(spread) : 0;
}

/* Compares `grey`, which was cut at `pose`, with a key frame. */
static departure compare(mx_stabilizer *self, const key_frame *key, mx_affine pose) {
    mx_plane grey = square(self->grey);
    mx_flow flow = {square(self->u), square(self->v)};
    mx_field field, of_head;
    mx_tvl1_solve(key->tvl1, &grey, NULL, &flow);
    mx_field_from_flow(self->kernels, &flow.u, &flow.v, &field);
    mx_head_motion motion = mx_head_fit(&self->head, &field, mx_crop_distance(key->pose, pose));
    mx_head_motion_field(&self->head, &motion, &of_head);
    for (int cell = 0; cell < MX_FIELD_CELLS; cell++) {
        field.u[cell] -= of_head.u[cell];
        field.v[cell] -= of_head.v[cell];
    }
    return (departure){.shifts = mx_region_shifts(&self->regions, &field),
                       .turn = mx_head_motion_turn(&motion),
                       .pose = mx_affine_then(mx_head_motion_similarity(&motion), pose),
                       .match = match(self, key)};
}

static float shorten(float value, float by) { return value - mx_clamp(value, -by, by); }

/* Gives `sample` the last one's shifts and turn, and the step from there to what was measured. */
static void add_step(const mx_stabilizer *self, double ms, mx_sample *sample) {
    mx_shifts step = mx_shifts_add(&self->measured.shifts, -1, &self->at_last.shifts);
    float yaw = self->measured.turn.x - self->at_last.turn.x;
    float pitch = self->measured.turn.y - self->at_last.turn.y;
    mx_affine moved = mx_affine_then(sample->pose, mx_affine_inverse(self->last.pose));
    float roll = fabsf(moved.yx / moved.xx) * (float)(180 / MX_PI);
    float roll_px =
        ROLL_ERROR_PX * fmaxf(roll - CALM_DEGREES_PER_MS * (float)(ms - self->last.moment.ms), 0);
    float across_px = YAW_ERROR_PX * fabsf(yaw) + CROSS_ERROR_PX * fabsf(pitch) + roll_px;
    float down_px = PITCH_ERROR_PX * fabsf(pitch) + CROSS_ERROR_PX * fabsf(yaw) + roll_px;
    for (int i = 0; i < MX_REGION_COUNT; i++) {
        float seen = mx_region_visibility(i, self->yaw_degrees + yaw);
        step.of[i] = (mx_point){seen * shorten(step.of[i].x, across_px),
                                seen * shorten(step.of[i].y, down_px)};
    }
    sample->shifts = mx_shifts_add(&self->last.shifts, 1, &step);
    sample->turn = (mx_point){self->last.turn.x + yaw, self->last.turn.y + pitch};
}

static bool is_near(const departure *since, float most_px) {
    return mx_shifts_size(&since->shifts) <= most_px &&
           mx_length(since->turn) <= KEY_TURN_DEGREES && since->match >= KEY_MATCH;
}

bool mx_stabilizer_measure(mx_stabilizer *stabilizer, const mx_frame *frame, mx_affine guess,
                           mx_sample *sample, mx_error *error) {
    mx_stabilizer *self = stabilizer;
    mx_plane grey = square(self->grey);
    for (int cuts = 1;; cuts++) {
        if (!cut(self, frame, guess, &grey, error)) return false;
        self->measured = compare(self, self->key, guess);
        if (cuts == MOST_CUTS || mx_crop_distance(guess, self->measured.pose) <= RECUT_PX) break;
        guess = self->measured.pose;
    }
    sample->pose = self->measured.pose;
    sample->match = self->measured.match;
    add_step(self, frame->ms, sample);

    self->measured_home = false;
    if (!self->away) return true;
    departure from_home = compare(self, self->home, guess);
    if (!is_near(&from_home, HOME_PX)) return true;
    self->measured_home = true;
    self->measured = from_home;
    sample->pose = from_home.pose;
    sample->shifts = mx_shifts_add(&self->home->shifts, 1, &from_home.shifts);
    return true;
}

static void swap_keys(mx_stabilizer *self) {
    key_frame *key = self->key;
    self->key = self->home;
    self->home = key;
    self->away = !self->away;
}

bool mx_stabilizer_accept(mx_stabilizer *stabilizer, const mx_frame *frame, const mx_sample *sample,
                          const mx_affine *pose, mx_error *error) {
    mx_stabilizer *self = stabilizer;
    self->yaw_degrees += sample->turn.x - self->last.turn.x;
    self->last = *sample;
    self->at_last = self->measured;
    if (self->measured_home) {
        swap_keys(self);
        self->key->ms = frame->ms;
    }
    if (pose || frame->ms - self->home->ms > HOME_LIFE_MS) self->away = false;
    if (pose) {
        self->last.pose = *pose;
        return take_key(self, frame, error);
    }
    if (!is_near(&self->at_last, KEY_SHIFT_PX)) {
        if (!self->away && mx_length(self->at_last.turn) <= KEY_TURN_DEGREES) swap_keys(self);
        return take_key(self, frame, error);
    }
    bool eyes_at_rest = mx_shifts_of_eyes(&self->at_last.shifts) < KEY_EYES_PX;
    return frame->ms - self->key->ms < KEY_LIFE_MS * (eyes_at_rest ? 1 : 2) ||
           take_key(self, frame, error);
}

void mx_stabilizer_set_yaw(mx_stabilizer *stabilizer, float degrees) {
    stabilizer->yaw_degrees = degrees;
}
