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

/* Each new key frame adds a little drift, and an old one matches less and less. */
static const double KEY_LIFE_MS = 1500;
static const float KEY_TURN_DEGREES = 4;
static const float KEY_MATCH = 0.85F;
/* A frame in mid-blink makes a poor key. */
static const float KEY_EYES_PX = 0.5F;

struct mx_stabilizer {
    mx_sampler *sampler;
    const mx_image_kernels *kernels;
    mx_tvl1 *tvl1;
    mx_head head;
    mx_region_map regions;
    mx_sample key;
    double key_ms;
    float key_grey[SIDE * SIDE], grey[SIDE * SIDE], blur[SIDE * SIDE];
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
    mx_tvl1_settings settings = mx_tracking_tvl1_settings(SIDE, SIDE);
    settings.simd = simd;
    if (!mx_tvl1_open(&settings, &self->tvl1, error)) {
        mx_free(self);
        return false;
    }
    *stabilizer = self;
    return true;
}

void mx_stabilizer_close(mx_stabilizer *stabilizer) {
    if (!stabilizer) return;
    mx_tvl1_close(stabilizer->tvl1);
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

static bool take_key(mx_stabilizer *self, const mx_frame *frame, const mx_sample *sample,
                     mx_affine pose, mx_error *error) {
    mx_plane key = square(self->key_grey);
    if (!cut(self, frame, pose, &key, error)) return false;
    mx_tvl1_set_first(self->tvl1, &key);
    self->key = *sample;
    self->key.pose = pose;
    self->key_ms = frame->ms;
    return true;
}

bool mx_stabilizer_start(mx_stabilizer *stabilizer, const mx_frame *frame, mx_affine pose,
                         mx_sample *sample, mx_error *error) {
    *sample = (mx_sample){.pose = pose, .match = 1};
    return take_key(stabilizer, frame, sample, pose, error);
}

/* Pearson's correlation of the key with the nearest pixels that the flow leads to, on every other
 * pixel of the middle of the face. */
static float match(const mx_stabilizer *self) {
    float count = 0, sum_a = 0, sum_b = 0, sum_aa = 0, sum_bb = 0, sum_ab = 0;
    for (int y = SIDE / 14; y < SIDE * 13 / 14; y += 2) {
        for (int x = SIDE / 5; x < SIDE * 4 / 5; x += 2) {
            int at = y * SIDE + x;
            int to_x = (int)mx_clamp((float)x + self->u[at] + 0.5F, 0, SIDE - 1);
            int to_y = (int)mx_clamp((float)y + self->v[at] + 0.5F, 0, SIDE - 1);
            float a = self->key_grey[at] - 128, b = self->grey[to_y * SIDE + to_x] - 128;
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

bool mx_stabilizer_measure(mx_stabilizer *stabilizer, const mx_frame *frame, mx_affine guess,
                           mx_sample *sample, mx_error *error) {
    mx_stabilizer *self = stabilizer;
    mx_plane grey = square(self->grey);
    mx_flow flow = {square(self->u), square(self->v)};
    mx_field field, of_head;
    mx_head_motion motion;
    sample->pose = guess;
    int cuts = 0;
    do {
        guess = sample->pose;
        if (!cut(self, frame, guess, &grey, error)) return false;
        mx_tvl1_solve(self->tvl1, &grey, NULL, &flow);
        mx_field_from_flow(self->kernels, &flow.u, &flow.v, &field);
        motion = mx_head_fit(&self->head, &field, mx_crop_distance(self->key.pose, guess));
        sample->pose = mx_affine_then(mx_head_motion_similarity(&motion), guess);
    } while (++cuts < MOST_CUTS && mx_crop_distance(guess, sample->pose) > RECUT_PX);

    mx_head_motion_field(&self->head, &motion, &of_head);
    for (int cell = 0; cell < MX_FIELD_CELLS; cell++) {
        field.u[cell] -= of_head.u[cell];
        field.v[cell] -= of_head.v[cell];
    }
    mx_shifts shifts = mx_region_shifts(&self->regions, &field);
    mx_point turn = mx_head_motion_turn(&motion);
    sample->shifts = mx_shifts_add(&self->key.shifts, 1, &shifts);
    sample->turn = (mx_point){self->key.turn.x + turn.x, self->key.turn.y + turn.y};
    sample->match = match(self);
    return true;
}

static bool key_is_due(const mx_stabilizer *self, const mx_sample *sample, double ms) {
    const mx_sample *key = &self->key;
    if (hypotf(sample->turn.x - key->turn.x, sample->turn.y - key->turn.y) > KEY_TURN_DEGREES)
        return true;
    mx_shifts since = mx_shifts_add(&sample->shifts, -1, &key->shifts);
    bool eyes_at_rest = mx_shifts_of_eyes(&since) < KEY_EYES_PX;
    return sample->match < KEY_MATCH || ms - self->key_ms > KEY_LIFE_MS * (eyes_at_rest ? 1 : 2);
}

bool mx_stabilizer_accept(mx_stabilizer *stabilizer, const mx_frame *frame, const mx_sample *sample,
                          const mx_affine *pose, mx_error *error) {
    if (!pose && !key_is_due(stabilizer, sample, frame->ms)) return true;
    return take_key(stabilizer, frame, sample, pose ? *pose : sample->pose, error);
}
