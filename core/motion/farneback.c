#include "motion/farneback.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "motion/farneback_kernels.h"

#include <math.h>
#include <string.h>

/* As in OpenCV, no level above the picture itself is smaller. */
enum { MIN_LEVEL_SIDE = 32 };

typedef struct {
    mx_expansion first;
    mx_flow flow;
    float *blur_weights;
    int blur_radius;
} flow_level;

struct mx_farneback {
    mx_farneback_settings settings;
    const mx_farneback_kernels *kernels;
    mx_expansion_taps taps;
    mx_farneback_scratch scratch;
    /* Both have the picture's size, and serve each level in turn. */
    mx_expansion second;
    mx_plane picture;
    int level_count;
    flow_level levels[MX_FARNEBACK_MAX_LEVELS + 1];
};

mx_farneback_settings mx_default_farneback_settings(void) {
    return (mx_farneback_settings){.scale = 0.5F,
                                   .levels = 3,
                                   .window = 15,
                                   .iterations = 3,
                                   .neighbourhood = 5,
                                   .sigma = 1.2F};
}

static bool check_settings(const mx_farneback_settings *settings, mx_error *error) {
    const struct {
        const char *name;
        float value, low, high;
    } ranges[] = {
        {"scale", settings->scale, (float)MX_FARNEBACK_MIN_SCALE, (float)MX_FARNEBACK_MAX_SCALE},
        {"levels", (float)settings->levels, 0, MX_FARNEBACK_MAX_LEVELS},
        {"window", (float)settings->window, MX_FARNEBACK_MIN_WINDOW, MX_FARNEBACK_MAX_WINDOW},
        {"iterations", (float)settings->iterations, 1, MX_FARNEBACK_MAX_ITERATIONS},
        {"neighbourhood", (float)settings->neighbourhood, 1, MX_FARNEBACK_MAX_NEIGHBOURHOOD},
        {"sigma", settings->sigma, (float)MX_FARNEBACK_MIN_SIGMA, (float)MX_FARNEBACK_MAX_SIGMA},
    };
    for (int i = 0; i < MX_COUNT(ranges); i++)
        if (!(ranges[i].value >= ranges[i].low && ranges[i].value <= ranges[i].high))
            return mx_fail(error, MX_ERROR_ARGUMENT,
                           "expected Farneback's %s to be from %g to %g, but got %g",
                           ranges[i].name, ranges[i].low, ranges[i].high, ranges[i].value);
    return true;
}

/* From the centre outwards; with their mirror images they add up to 1. */
static void gaussian(double sigma, int radius, float *weights) {
    double total = 1;
    for (int k = 1; k <= radius; k++) total += 2 * exp(-k * k / (2 * sigma * sigma));
    for (int k = 0; k <= radius; k++)
        weights[k] = (float)(exp(-k * k / (2 * sigma * sigma)) / total);
}

/* Under a separable weight with variance m2, the functions 1, x, y, x y, x^2 - m2 and y^2 - m2 are
 * orthogonal. So the least-squares fit needs no matrix: each coefficient is one filter down and
 * one across. */
static mx_expansion_taps expansion_taps(int radius, double sigma) {
    mx_expansion_taps taps = {.radius = radius};
    gaussian(sigma, radius, taps.mean);
    double m2 = 0, m4 = 0;
    for (int k = 1; k <= radius; k++) {
        m2 += 2.0 * taps.mean[k] * k * k;
        m4 += 2.0 * taps.mean[k] * k * k * k * k;
    }
    for (int k = 0; k <= radius; k++) {
        taps.slope[k] = (float)((double)taps.mean[k] * k / m2 / 2);
        taps.curve[k] = (float)(taps.mean[k] * (k * k - m2) / (m4 - m2 * m2) / 2);
    }
    return taps;
}

static bool allocate_expansion(mx_expansion *expansion, mx_size size, mx_error *error) {
    for (int c = 0; c < MX_COEFFICIENTS; c++)
        if (!mx_plane_allocate(&expansion->of[c], size.width, size.height, error)) return false;
    return true;
}

static void free_expansion(mx_expansion *expansion) {
    for (int c = 0; c < MX_COEFFICIENTS; c++) mx_plane_free(&expansion->of[c]);
}

/* The blur is OpenCV's: it grows with the reduction, and is (1 2 1) / 4 where there is none. */
static bool allocate_level(flow_level *level, mx_size full, double scale, mx_error *error) {
    mx_size size = {(int)lrint(full.width * scale), (int)lrint(full.height * scale)};
    double sigma = (1 / scale - 1) / 2;
    level->blur_radius = mx_max_int((int)lrint(5 * sigma) / 2, 1);
    level->blur_weights = mx_allocate((size_t)level->blur_radius + 1, sizeof(float), error);
    if (!level->blur_weights) return false;
    gaussian(sigma > 0 ? sigma : 1 / sqrt(2 * log(2)), level->blur_radius, level->blur_weights);
    return allocate_expansion(&level->first, size, error) &&
           mx_flow_allocate(&level->flow, size.width, size.height, error);
}

static bool allocate(mx_farneback *self, mx_size size, mx_error *error) {
    const mx_farneback_settings *settings = &self->settings;
    int reach = mx_max_int(settings->window, settings->neighbourhood);
    double scale = 1;
    do {
        flow_level *level = &self->levels[self->level_count++];
        if (!allocate_level(level, size, scale, error)) return false;
        reach = mx_max_int(reach, level->blur_radius);
        scale *= settings->scale;
    } while (self->level_count <= settings->levels &&
             mx_min_int(size.width, size.height) * scale >= MIN_LEVEL_SIDE);
    self->scratch.margin = mx_round_up(reach, MX_MAX_LANES);
    return mx_plane_allocate(&self->scratch.lines,
                             size.width + 2 * self->scratch.margin + MX_MAX_LANES,
                             mx_farneback_lines(settings->window / 2), error) &&
           allocate_expansion(&self->second, size, error) &&
           mx_plane_allocate(&self->picture, size.width, size.height, error);
}

bool mx_farneback_open(const mx_farneback_settings *settings, mx_size size, mx_simd simd,
                       mx_farneback **farneback, mx_error *error) {
    *farneback = NULL;
    if (!mx_flow_check_size(size, error) || !check_settings(settings, error)) return false;
    mx_farneback *self = mx_allocate(1, sizeof *self, error);
    if (!self) return false;
    self->settings = *settings;
    self->kernels = MX_PICK_KERNELS(mx_farneback_kernels, simd);
    self->taps = expansion_taps(settings->neighbourhood, settings->sigma);
    if (!allocate(self, size, error)) {
        mx_farneback_close(self);
        return false;
    }
    *farneback = self;
    return true;
}

void mx_farneback_close(mx_farneback *farneback) {
    if (!farneback) return;
    for (int index = 0; index < farneback->level_count; index++) {
        free_expansion(&farneback->levels[index].first);
        mx_flow_free(&farneback->levels[index].flow);
        mx_free(farneback->levels[index].blur_weights);
    }
    free_expansion(&farneback->second);
    mx_plane_free(&farneback->picture);
    mx_plane_free(&farneback->scratch.lines);
    mx_free(farneback);
}

/* The memory of `room`, laid out as `like`, which is no larger. */
static mx_plane shaped(const mx_plane *room, const mx_plane *like) {
    return (mx_plane){room->data, like->width, like->height, like->stride};
}

static void expand_level(const mx_farneback *self, const mx_plane *image, int index,
                         const mx_expansion *expansion) {
    const flow_level *level = &self->levels[index];
    mx_plane picture = shaped(&self->picture, &level->flow.u);
    /* The second picture's polynomials are not made yet, so their memory is free. */
    mx_plane rows = index == 0 ? picture : self->second.of[0];
    rows.height = picture.height;
    self->kernels->blur_rows(image, (mx_taps){level->blur_weights, level->blur_radius}, &rows,
                             &self->scratch);
    if (index > 0) self->kernels->resize(&rows, 1, &picture);
    self->kernels->expand(&picture, &self->taps, expansion, &self->scratch);
}

void mx_farneback_set_first(mx_farneback *farneback, const mx_plane *first) {
    for (int index = 0; index < farneback->level_count; index++)
        expand_level(farneback, first, index, &farneback->levels[index].first);
}

static void start_channel(const mx_farneback *self, const mx_plane *coarser, const mx_plane *fine) {
    if (coarser)
        self->kernels->resize(coarser, 1 / self->settings.scale, fine);
    else
        memset(fine->data, 0, (size_t)fine->stride * (size_t)fine->height * sizeof(float));
}

void mx_farneback_solve(mx_farneback *farneback, const mx_plane *second, const mx_flow *flow) {
    const mx_flow *coarser = NULL;
    for (int index = farneback->level_count - 1; index >= 0; index--) {
        const flow_level *level = &farneback->levels[index];
        mx_expansion expansion;
        for (int c = 0; c < MX_COEFFICIENTS; c++)
            expansion.of[c] = shaped(&farneback->second.of[c], &level->flow.u);
        expand_level(farneback, second, index, &expansion);
        start_channel(farneback, coarser ? &coarser->u : NULL, &level->flow.u);
        start_channel(farneback, coarser ? &coarser->v : NULL, &level->flow.v);
        mx_farneback_step step = {&level->first, &expansion, level->flow,
                                  farneback->settings.window / 2, farneback->taps.radius};
        for (int i = 0; i < farneback->settings.iterations; i++)
            farneback->kernels->step(&step, &farneback->scratch);
        coarser = &level->flow;
    }
    mx_plane_copy(&farneback->levels[0].flow.u, &flow->u);
    mx_plane_copy(&farneback->levels[0].flow.v, &flow->v);
}
