#include "train/flow_noise.h"

#include "base/dispatch.h"
#include "base/scalar.h"
#include "image/warp.h"

#include <math.h>

/* Noise is gathered on a grid of this side, and stretched over the view. */
enum { SIDE = 32, CELLS = SIDE * SIDE, LARGEST_GRID = 16, ASTRAY_GRID = 9, MOST_OUTLIERS = 4 };

/* Sizes are the greatest deviations, in multiples of the view's mean deviation. Larger ones forgive
 * more, and take longer to learn. */
static const float ROLL_SIZE = 1, TURN_SIZE = 2, BACKGROUND_SIZE = 3, OUTLIER_SIZE = 12;
/* Shading and the aperture problem bend a true vector by up to this share of its length. */
static const float ASTRAY_SHARE = 0.7F;
static const float OUTLIER_CHANCE = 0.4F, FREEZING_CHANCE = 0.25F;

typedef struct {
    mx_random *random;
    float unit; /* the view's mean deviation, times the strength */
    /* A value for each cell, which the team shares. */
    mx_point *place; /* in shares of the crop's side */
    float *moved[2]; /* the view's own flow, less its mean */
    float *sums[2];
    float *field; /* the last smooth one that was drawn */
} canvas;

/* Of both channels, from their means. A sample of the pixels is enough. */
MX_PORTABLE float mean_deviation(const mx_observation *view, float means[2]) {
    enum { STEP = 5, SAMPLES = (MX_CROP_PIXELS + STEP - 1) / STEP };
    float deviation = 0;
    for (int channel = 0; channel < 2; channel++) {
        float sum = 0;
        MX_TOGETHER(i, SAMPLES) {
            sum += view->flow[channel][i * STEP];
        }
        const float usual = means[channel] = (float)mx_team_sum(sum) / SAMPLES;
        MX_TOGETHER(i, SAMPLES) {
            deviation += fabsf(view->flow[channel][i * STEP] - usual);
        }
    }
    return (float)mx_team_sum(deviation) / (2 * SAMPLES);
}

/* Stretches a square grid over a square plane, corner to corner. */
MX_PORTABLE void stretch(float *grid, int grid_side, float *plane, int plane_side) {
    float scale = (float)(grid_side - 1) / (float)plane_side;
    const mx_affine plane_to_grid = {scale, 0, 0.5F, 0, scale, 0.5F};
    mx_warp(mx_plane_over(grid, grid_side, grid_side), plane_to_grid, mx_best_simd(),
            mx_plane_over(plane, plane_side, plane_side));
}

MX_PORTABLE void draw_smooth(canvas *noise, int grid_side) {
    enum { DRAWS_EACH = 2 };
    MX_TEAM_ARRAY(float, grid, LARGEST_GRID *LARGEST_GRID + MX_MAX_LANES);
    MX_TOGETHER(i, grid_side * grid_side) {
        mx_random own = mx_random_after(*noise->random, DRAWS_EACH * i);
        grid[i] = mx_random_normal(&own);
    }
    *noise->random = mx_random_after(*noise->random, DRAWS_EACH * grid_side * grid_side);
    stretch(grid, grid_side, noise->field, SIDE);
}

/* Squared, so that most views have little of a kind of noise and a few have much. */
MX_PORTABLE float draw_deviation(canvas *noise, float size) {
    float amount = mx_random_uniform(noise->random, 0, 1);
    return amount * amount * size * noise->unit;
}

MX_PORTABLE mx_point draw_vector(mx_random *random, float deviation) {
    float right = mx_random_normal(random), down = mx_random_normal(random);
    return (mx_point){deviation * right, deviation * down};
}

MX_PORTABLE void add_vector(canvas *noise, int cell, mx_point vector, float share) {
    noise->sums[0][cell] += share * vector.x;
    noise->sums[1][cell] += share * vector.y;
}

MX_PORTABLE void add_grid(canvas *noise, int grid_side, float size) {
    float deviation = draw_deviation(noise, size);
    for (int channel = 0; channel < 2; channel++) {
        float *sums = noise->sums[channel];
        draw_smooth(noise, grid_side);
        MX_TOGETHER(i, CELLS) {
            sums[i] += deviation * noise->field[i];
        }
    }
}

/* The coarsest grid is a head's tilt or lean. */
MX_PORTABLE void add_smooth(canvas *noise, float drift) {
    add_grid(noise, 2, drift * 1.2F);
    add_grid(noise, 4, drift * 0.6F);
    add_grid(noise, 8, drift * 0.45F);
    add_grid(noise, LARGEST_GRID, drift * 0.35F);
}

/* A roll; a turn, which moves the nose against the cheeks; and the neck, which stays behind. */
MX_PORTABLE void add_head_motion(canvas *noise, float drift) {
    float roll = draw_vector(noise->random, draw_deviation(noise, drift * ROLL_SIZE)).x;
    mx_point turn = draw_vector(noise->random, draw_deviation(noise, drift * TURN_SIZE));
    mx_point neck = draw_vector(noise->random, draw_deviation(noise, drift * BACKGROUND_SIZE));
    float outline = mx_random_uniform(noise->random, 0.85F, 1.1F);
    MX_TOGETHER(i, CELLS) {
        float x = noise->place[i].x - 0.5F, y = noise->place[i].y - 0.5F;
        float nose = 0.4F / (1 + 200 * (x * x + y * y));
        float across = x / 0.42F, below = mx_clamp(y + 0.2F, 0, 1) / 0.72F;
        int column = i % SIDE, row = i / SIDE;
        mx_point around = {1 - 2 * (float)row / SIDE, 2 * (float)column / SIDE - 1};
        add_vector(noise, i, around, roll);
        add_vector(noise, i, turn, nose - 6 * mx_clamp(x * x, 0, 0.17F) - 1.2F * y * y);
        add_vector(noise, i, neck,
                   mx_clamp(5 * (sqrtf(across * across + below * below) - outline), 0, 1));
    }
}

/* Flow is lost where something is covered or bared: mostly at the hair and the jaw, and at the
 * lips. */
MX_PORTABLE void add_outlier(canvas *noise) {
    mx_random *random = noise->random;
    float kind = mx_random_uniform(random, 0, 1),
          angle = mx_random_uniform(random, 0, 2 * (float)MX_PI);
    float out =
        kind < 0.6F ? mx_random_uniform(random, 0.9F, 1.1F) : mx_random_uniform(random, 0, 1);
    mx_point centre = {0.5F + 0.43F * out * cosf(angle), 0.48F + 0.5F * out * sinf(angle)};
    if (kind > 0.8F)
        centre = (mx_point){0.5F + 0.13F * out * cosf(angle), 0.73F + 0.07F * out * sinf(angle)};
    float radius = kind < 0.6F ? 0.11F : 0.05F;
    float width = radius * mx_random_uniform(random, 0.5F, 1.5F);
    float height = radius * mx_random_uniform(random, 0.5F, 1.5F);
    mx_point vector =
        draw_vector(random, noise->unit * powf(OUTLIER_SIZE, mx_random_uniform(random, 0, 1)));
    MX_TOGETHER(i, CELLS) {
        float x = (noise->place[i].x - centre.x) / width,
              y = (noise->place[i].y - centre.y) / height;
        float square = x * x + y * y;
        add_vector(noise, i, vector, 1 / (1 + square * square * square));
    }
}

/* The pixel of the view that a row or column of the grid lies on. */
MX_PORTABLE int pixel_of(int line) { return line * (MX_CROP_SIDE - 1) / (SIDE - 1); }

MX_PORTABLE void lead_astray(canvas *noise, float share) {
    for (int pair = 0; pair < 4; pair++) {
        draw_smooth(noise, ASTRAY_GRID);
        MX_TOGETHER(i, CELLS) {
            noise->sums[pair % 2][i] += share * noise->field[i] * noise->moved[pair / 2][i];
        }
    }
}

/* A thrifty encoder leaves smooth skin where it was, and moves only brows, eyes and lips. */
MX_PORTABLE void freeze_cheeks(canvas *noise, float share) {
    MX_TOGETHER(i, CELLS) {
        float x = (noise->place[i].x - 0.5F) / 0.2F, y = (noise->place[i].y - 0.71F) / 0.09F;
        float from_lips = x * x + y * y;
        float below_eyes = mx_clamp((noise->place[i].y - 0.3F) / 0.08F, 0, 1);
        float smoothness = below_eyes * (1 - 1 / (1 + from_lips * from_lips));
        add_vector(noise, i, (mx_point){noise->moved[0][i], noise->moved[1][i]},
                   -share * smoothness);
    }
}

MX_PORTABLE_API void mx_add_flow_noise(mx_observation *view, const mx_flow_noise *noise,
                                       mx_random *random, float *scratch) {
    float means[2];
    MX_TEAM_ARRAY(mx_point, place, CELLS);
    MX_TEAM_ARRAY(float, moved, 2 * CELLS);
    MX_TEAM_ARRAY(float, sums, 2 * CELLS);
    MX_TEAM_ARRAY(float, field, CELLS);
    canvas gathered = {.random = random,
                       .unit = noise->strength * mean_deviation(view, means),
                       .place = place,
                       .moved = {moved, moved + CELLS},
                       .sums = {sums, sums + CELLS},
                       .field = field};
    MX_TOGETHER(i, CELLS) {
        int x = pixel_of(i % SIDE), y = pixel_of(i / SIDE);
        for (int channel = 0; channel < 2; channel++)
            gathered.moved[channel][i] = view->flow[channel][y * MX_CROP_SIDE + x] - means[channel];
        sums[i] = sums[CELLS + i] = 0;
        mx_point pixel = mx_affine_apply(noise->view_to_crop, (mx_point){(float)x, (float)y});
        gathered.place[i] = (mx_point){pixel.x / MX_CROP_SIDE, pixel.y / MX_CROP_SIDE};
    }
    if (mx_random_chance(random, FREEZING_CHANCE))
        freeze_cheeks(&gathered, fminf(noise->strength, 1) * mx_random_uniform(random, 0.4F, 1));
    lead_astray(&gathered, noise->strength * mx_random_uniform(random, 0, ASTRAY_SHARE));
    add_smooth(&gathered, noise->drift);
    add_head_motion(&gathered, noise->drift);
    for (int i = 0; i < MOST_OUTLIERS; i++) {
        if (mx_random_chance(random, OUTLIER_CHANCE)) add_outlier(&gathered);
    }
    for (int channel = 0; channel < 2; channel++) {
        stretch(gathered.sums[channel], SIDE, scratch, MX_CROP_SIDE);
        MX_TOGETHER(i, MX_CROP_PIXELS) {
            view->flow[channel][i] += scratch[i];
        }
    }
}
