/* Grey frames of a texture that moves as a face would, by formulas that give the truth. */
#ifndef MX_TESTS_SUPPORT_PUPPET_H
#define MX_TESTS_SUPPORT_PUPPET_H

#include "support/test.h"

#include "base/random.h"
#include "base/scalar.h"
#include "image/affine.h"

enum { PUPPET_SIDE = 144, PUPPET_TEXTURE = 64 };

typedef struct {
    double ms;
    float smile_px;        /* how far each corner of the mouth moves, both outward and upward */
    float right_px, roll;  /* the head's shift, and its tilt in radians */
    float dimming;         /* the share of light lost at the right edge */
    float landmark_jitter; /* in pixels */
    int person;            /* picks the texture */
} puppet_pose;

typedef struct {
    int person; /* whose texture it holds, plus 1 */
    float texture[PUPPET_TEXTURE][PUPPET_TEXTURE];
    uint8_t pixels[PUPPET_SIDE * PUPPET_SIDE];
    mx_point landmarks[5];
    mx_random random;
} puppet;

/* Up from 0 to 1 and down again, between two times. */
static inline float puppet_pulse(double ms, double onset_ms, double offset_ms) {
    if (ms <= onset_ms || ms >= offset_ms) return 0;
    return (float)(1 - cos(2 * MX_PI * (ms - onset_ms) / (offset_ms - onset_ms))) / 2;
}

/* Where a smile of one pixel takes the skin, at a point of the crop. */
static inline mx_point puppet_smile(mx_point at) {
    float side = at.x < 56 ? -1 : 1, x = (at.x - 56 - 20 * side) / 20, y = (at.y - 78) / 20;
    float reach = fmaxf(1 - x * x - y * y, 0);
    return (mx_point){side * reach * reach, -reach * reach};
}

static inline float puppet_skin(const puppet *self, mx_point at) {
    float x = at.x / 4 + 16, y = at.y / 4 + 16;
    int column = (int)x, row = (int)y;
    x -= (float)column;
    y -= (float)row;
    x = x * x * (3 - 2 * x);
    y = y * y * (3 - 2 * y);
    const float *above = &self->texture[row][column], *below = &self->texture[row + 1][column];
    return (1 - y) * ((1 - x) * above[0] + x * above[1]) + y * ((1 - x) * below[0] + x * below[1]);
}

static inline mx_frame puppet_frame(puppet *self, puppet_pose pose) {
    if (self->person != pose.person + 1) {
        self->person = pose.person + 1;
        self->random = mx_random_stream(5, (uint64_t)pose.person);
        for (int y = 0; y < PUPPET_TEXTURE; y++)
            for (int x = 0; x < PUPPET_TEXTURE; x++)
                self->texture[y][x] = mx_random_uniform(&self->random, 90, 170);
    }
    float a = cosf(pose.roll), b = sinf(pose.roll);
    mx_affine to_frame = {a, -b, 72 + pose.right_px - 56 * (a - b), b, a, 72 - 56 * (a + b)};
    mx_affine to_crop = mx_affine_inverse(to_frame);
    for (int y = 0; y < PUPPET_SIDE; y++) {
        for (int x = 0; x < PUPPET_SIDE; x++) {
            mx_point at = mx_affine_apply(to_crop, (mx_point){(float)x + 0.5F, (float)y + 0.5F});
            mx_point moved = puppet_smile(at);
            at = (mx_point){at.x - pose.smile_px * moved.x, at.y - pose.smile_px * moved.y};
            float light = 1 - pose.dimming * (float)x / PUPPET_SIDE;
            self->pixels[y * PUPPET_SIDE + x] =
                (uint8_t)(light * puppet_skin(self, at) + mx_random_uniform(&self->random, 0, 3));
        }
    }
    static const mx_point FACE[5] = {
        {33.6F, 31.36F}, {78.4F, 31.36F}, {56, 58}, {38, 79.52F}, {74, 79.52F}};
    for (int i = 0; i < 5; i++) {
        self->landmarks[i] = mx_affine_apply(to_frame, FACE[i]);
        self->landmarks[i].x += mx_random_uniform(&self->random, -1, 1) * pose.landmark_jitter;
        self->landmarks[i].y += mx_random_uniform(&self->random, -1, 1) * pose.landmark_jitter;
    }
    return (mx_frame){.format = MX_PIXELS_GREY,
                      .width = PUPPET_SIDE,
                      .height = PUPPET_SIDE,
                      .planes = {self->pixels},
                      .strides = {PUPPET_SIDE},
                      .ms = pose.ms,
                      .landmarks = self->landmarks,
                      .landmark_count = 5};
}

#endif
