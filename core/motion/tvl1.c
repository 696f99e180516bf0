#include "motion/tvl1.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "image/image_kernels.h"
#include "image/pyramid.h"
#include "motion/tvl1_kernels.h"

#include <float.h>
#include <string.h>

/* tau: the largest step at which the dual converges (Chambolle 2004). */
static const float DUAL_TIME_STEP = 0.25F;
/* Keeps the inverse of a flat area's gradient finite. */
static const float FLAT_GRADIENT_SQUARE = 1e-6F;
/* A smaller level has too few pixels inside its edge to say where the picture went. */
enum { MIN_LEVEL_SIDE = 12 };
/* Up to this size, a picture is taken for a crop of a face: smooth motion, under sensor noise. */
enum { MAX_SMALL_FACE_PIXELS = 160 * 160, MAX_FACE_PIXELS = 256 * 256 };
/* A level's shading is the level this far above it, enlarged. */
enum { SHADING_LEVELS = 2, MAX_LEVELS = MX_MAX_PYRAMID_LEVELS + SHADING_LEVELS };
/* Floats by which each field starts later in its block than the one before. Large blocks start at
 * the same place in a page, and the fields would otherwise compete for the same cache sets. */
enum { FIELD_STAGGER = 80 };

struct mx_tvl1 {
    mx_tvl1_settings settings;
    const mx_tvl1_kernels *kernels;
    const mx_image_kernels *image_kernels;
    mx_pyramid pyramid;
    float *blur_scratch;
    int level_count; /* with flow; SHADING_LEVELS more hold only images */
    mx_tvl1_level levels[MAX_LEVELS];
    float *blocks[MAX_LEVELS][MX_TVL1_FIELDS];
};

/* Tuned on faces that move 0.1 to 12 px of 112. A low coupling and many iterations
 * spread a small, smooth motion furthest through the noise. */
static const mx_tvl1_settings FOR_FACES = {
    .warps = 4,
    .finest_warps = 1,
    .iterations = 40,
    .data_weight = 0.35F,
    .coupling = 0.15F,
    .smoothing = 0.15F,
    .noise = 2.8F,
    .coarse_boost = 1,
    .shading = 0.9F,
};

/* Tuned on Middlebury's scenes, whose flow has sharp edges. */
static const mx_tvl1_settings FOR_SCENES = {
    .warps = 6,
    .finest_warps = 3,
    .iterations = 96,
    .data_weight = 0.35F,
    .coupling = 0.25F,
    .smoothing = 0.06F,
    .noise = 0.25F,
    .median = true,
};

mx_tvl1_settings mx_default_tvl1_settings(int width, int height) {
    int64_t pixels = (int64_t)width * height;
    mx_tvl1_settings settings = pixels <= MAX_FACE_PIXELS ? FOR_FACES : FOR_SCENES;
    if (pixels > MAX_SMALL_FACE_PIXELS && pixels <= MAX_FACE_PIXELS) {
        /* On a larger crop, a movement is more pixels, and stands further out of the noise. */
        settings.coupling = 0.24F;
        settings.noise = 2;
    }
    settings.width = width;
    settings.height = height;
    settings.levels = MX_MAX_PYRAMID_LEVELS;
    settings.simd = mx_best_simd();
    return settings;
}

mx_tvl1_settings mx_tracking_tvl1_settings(int width, int height) {
    mx_tvl1_settings settings = mx_default_tvl1_settings(width, height);
    settings.warps = 1;
    settings.finest_warps = 1;
    settings.iterations = 12;
    return settings;
}

static bool check_settings(const mx_tvl1_settings *settings, mx_error *error) {
    if (!mx_flow_check_size((mx_size){settings->width, settings->height}, error)) return false;
    if (settings->levels < 1 || settings->warps < 1 || settings->finest_warps < 0 ||
        settings->iterations < 1 || !(settings->data_weight > 0 && settings->coupling > 0) ||
        !(settings->noise >= 0 && settings->coarse_boost >= 0 && settings->shading >= 0 &&
          settings->shading <= 1 && settings->smoothing >= 0 && settings->smoothing <= 1.0F / 3))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "TV-L1 needs positive levels, warps, iterations and weights, shading from 0 "
                       "to 1, and smoothing from 0 to 1/3; start from mx_default_tvl1_settings");
    return true;
}

static bool allocate_level(mx_tvl1 *tvl1, int index, mx_error *error) {
    mx_tvl1_level *level = &tvl1->levels[index];
    level->width = mx_pyramid_side(tvl1->settings.width, index);
    level->height = mx_pyramid_side(tvl1->settings.height, index);
    level->stride = mx_round_up(level->width, MX_MAX_LANES) + MX_MAX_LANES;
    for (int field = 0; field < MX_TVL1_FIELDS; field++) {
        size_t start = (size_t)field * FIELD_STAGGER + (size_t)level->stride;
        size_t count = start + (size_t)level->stride * ((size_t)level->height + 1);
        float *block = mx_allocate(count, sizeof *block, error);
        if (!block) return false;
        tvl1->blocks[index][field] = block;
        level->fields[field] = block + start;
    }
    return true;
}

static bool allocate(mx_tvl1 *tvl1, mx_error *error) {
    int width = tvl1->settings.width;
    for (int index = 0; index < tvl1->level_count + SHADING_LEVELS; index++)
        if (!allocate_level(tvl1, index, error)) return false;
    tvl1->blur_scratch = mx_allocate(2 * (size_t)width, sizeof(float), error);
    return tvl1->blur_scratch &&
           mx_pyramid_allocate(&tvl1->pyramid, width, tvl1->settings.simd, error);
}

bool mx_tvl1_open(const mx_tvl1_settings *settings, mx_tvl1 **tvl1, mx_error *error) {
    *tvl1 = NULL;
    if (!check_settings(settings, error)) return false;
    mx_tvl1 *opened = mx_allocate(1, sizeof *opened, error);
    if (!opened) return false;
    opened->settings = *settings;
    opened->kernels = MX_PICK_KERNELS(mx_tvl1_kernels, settings->simd);
    opened->image_kernels = MX_PICK_KERNELS(mx_image_kernels, settings->simd);
    opened->level_count = mx_min_int(
        settings->levels, mx_pyramid_levels(settings->width, settings->height, MIN_LEVEL_SIDE));
    if (opened->level_count == 1 && settings->finest_warps == 0)
        opened->settings.finest_warps = settings->warps;
    if (!allocate(opened, error)) {
        mx_tvl1_close(opened);
        return false;
    }
    *tvl1 = opened;
    return true;
}

void mx_tvl1_close(mx_tvl1 *tvl1) {
    if (!tvl1) return;
    for (int index = 0; index < tvl1->level_count + SHADING_LEVELS; index++)
        for (int field = 0; field < MX_TVL1_FIELDS; field++) mx_free(tvl1->blocks[index][field]);
    mx_pyramid_free(&tvl1->pyramid);
    mx_free(tvl1->blur_scratch);
    mx_free(tvl1);
}

/* Fills `field` on every level, each from the one below times `gain`. */
static void build_pyramid(mx_tvl1 *tvl1, const mx_plane *from, mx_tvl1_field field, float gain) {
    mx_plane fine = mx_tvl1_plane(&tvl1->levels[0], field);
    mx_plane_copy(from, &fine);
    for (int index = 1; index < tvl1->level_count + SHADING_LEVELS; index++) {
        mx_plane coarse = mx_tvl1_plane(&tvl1->levels[index], field);
        mx_pyramid_reduce(&tvl1->pyramid, &fine, gain, &coarse);
        fine = coarse;
    }
}

/* Flicker and changes of exposure would otherwise pass for movement (Wedel et al. 2009). */
static void remove_shading(const mx_tvl1 *tvl1, int index, mx_tvl1_field field) {
    mx_plane shading = mx_tvl1_plane(&tvl1->levels[index + SHADING_LEVELS], field);
    for (int above = SHADING_LEVELS - 1; above > 0; above--) {
        mx_plane finer = mx_tvl1_plane(&tvl1->levels[index + above], MX_TVL1_WARPED);
        mx_pyramid_expand(&tvl1->pyramid, &shading, 1, &finer);
        shading = finer;
    }
    mx_plane image = mx_tvl1_plane(&tvl1->levels[index], field);
    mx_pyramid_expand_onto(&tvl1->pyramid, &shading, -tvl1->settings.shading,
                           (mx_pyramid_base){&image, -FLT_MAX, FLT_MAX}, &image);
}

static void load_image(mx_tvl1 *tvl1, const mx_plane *image, mx_tvl1_field field) {
    build_pyramid(tvl1, image, field, 1);
    if (tvl1->settings.shading > 0)
        for (int index = 0; index < tvl1->level_count; index++) remove_shading(tvl1, index, field);
    mx_plane finest = mx_tvl1_plane(&tvl1->levels[0], field);
    if (tvl1->settings.smoothing > 0 && tvl1->settings.finest_warps > 0)
        tvl1->image_kernels->blur(&finest, tvl1->settings.smoothing, tvl1->blur_scratch);
}

static void clear_fields(const mx_tvl1_level *level, mx_tvl1_field first, mx_tvl1_field last) {
    size_t bytes = (size_t)level->stride * (size_t)level->height * sizeof(float);
    for (mx_tvl1_field field = first; field <= last; field++)
        memset(level->fields[field], 0, bytes);
}

static void refine_level(const mx_tvl1 *tvl1, int index) {
    const mx_tvl1_settings *settings = &tvl1->settings;
    const mx_tvl1_level *level = &tvl1->levels[index];
    int warps = index > 0 ? settings->warps : settings->finest_warps;
    float boost = 1 + settings->coarse_boost * (float)index;
    float coupling = settings->coupling * boost;
    mx_tvl1_steps steps = {.data_step = settings->data_weight * boost * coupling,
                           .coupling = coupling,
                           .dual_step = DUAL_TIME_STEP / coupling};
    for (int warp = 0; warp < warps; warp++) {
        if (warp == 0) clear_fields(level, MX_TVL1_DUAL_UX, MX_TVL1_DUAL_VY);
        tvl1->kernels->warp(level);
        tvl1->kernels->linearise(level, settings->noise / steps.data_step + FLAT_GRADIENT_SQUARE);
        tvl1->kernels->iterate(level, steps, (settings->iterations + warps - 1) / warps);
        if (!settings->median) continue;
        tvl1->kernels->median(level, MX_TVL1_U);
        tvl1->kernels->median(level, MX_TVL1_V);
    }
}

static void enlarge_flow(const mx_tvl1 *tvl1, int to_index) {
    for (mx_tvl1_field field = MX_TVL1_U; field <= MX_TVL1_V; field++) {
        mx_plane coarse = mx_tvl1_plane(&tvl1->levels[to_index + 1], field);
        mx_plane fine = mx_tvl1_plane(&tvl1->levels[to_index], field);
        mx_pyramid_expand(&tvl1->pyramid, &coarse, 2, &fine);
    }
}

void mx_tvl1_set_first(mx_tvl1 *tvl1, const mx_plane *first) {
    load_image(tvl1, first, MX_TVL1_FIRST);
}

void mx_tvl1_solve(mx_tvl1 *tvl1, const mx_plane *second, const mx_flow *start,
                   const mx_flow *flow) {
    /* Always in range; the clamp shows that to static analysis. */
    int coarsest = mx_clamp_int(tvl1->level_count - 1, 0, MX_MAX_PYRAMID_LEVELS - 1);
    load_image(tvl1, second, MX_TVL1_SECOND);
    if (start) {
        build_pyramid(tvl1, &start->u, MX_TVL1_U, 0.5F);
        build_pyramid(tvl1, &start->v, MX_TVL1_V, 0.5F);
    } else {
        clear_fields(&tvl1->levels[coarsest], MX_TVL1_U, MX_TVL1_V);
    }
    for (int index = coarsest; index >= 0; index--) {
        if (index < coarsest) enlarge_flow(tvl1, index);
        refine_level(tvl1, index);
    }
    mx_plane u = mx_tvl1_plane(&tvl1->levels[0], MX_TVL1_U);
    mx_plane v = mx_tvl1_plane(&tvl1->levels[0], MX_TVL1_V);
    mx_plane_copy(&u, &flow->u);
    mx_plane_copy(&v, &flow->v);
}
