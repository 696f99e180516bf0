#include "motion/dc_rois.h"

#include "base/memory.h"
#include "image/image_kernels.h"
#include "image/lbp_kernels.h"

#include <math.h>

/* Each cell has a histogram of its own; one for a whole region hardly changes when a brow moves
 * within it. The blur and the wide circle keep sensor noise from deciding the codes. */
enum { CELL_PX = 5, CELL_PIXELS = CELL_PX * CELL_PX, RADIUS_PX = 3, BLURS = 2 };
/* Half the width of a triangular filter over time. */
static const double SMOOTHING_MS = 60;
/* An expression that is held has its apex where it first comes this near to its top. */
static const float NEAR_TOP_SHARE = 0.92F;

typedef struct {
    int left_px, top_px;
    int columns, rows; /* of cells */
} region;

enum { BROWS, EYES, MOUTH, REGION_COUNT };
enum { MOST_CELLS = 12 * 8 };
static const region REGIONS[REGION_COUNT] = {
    [BROWS] = {16, 4, 16, 4}, [EYES] = {16, 24, 16, 4}, [MOUTH] = {26, 60, 12, 8}};

/* One region's codes, cell by cell. They stand for its histograms, which are mostly zeros. */
typedef struct {
    uint8_t codes[MOST_CELLS][CELL_PIXELS];
    int cell_count;
    int square; /* the histograms' product with themselves */
} texture;

struct mx_dc_rois {
    const mx_image_kernels *image_kernels;
    const mx_lbp_kernels *lbp_kernels;
    texture first[REGION_COUNT], last[REGION_COUNT], current[REGION_COUNT];
    float codes[MOST_CELLS * CELL_PIXELS];
    float blur_scratch[2 * MX_CROP_SIDE + 2];
    float changes[REGION_COUNT][MX_TRACE_LENGTH];
};

bool mx_dc_rois_open(mx_simd simd, mx_dc_rois **search, mx_error *error) {
    mx_dc_rois *self = *search = mx_allocate(1, sizeof *self, error);
    if (!self) return false;
    self->image_kernels = MX_PICK_KERNELS(mx_image_kernels, simd);
    self->lbp_kernels = MX_PICK_KERNELS(mx_lbp_kernels, simd);
    return true;
}

void mx_dc_rois_close(mx_dc_rois *search) { mx_free(search); }

static int histogram_product(const texture *a, const texture *b) {
    uint8_t counts[MX_LBP_CODES] = {0};
    int product = 0;
    for (int cell = 0; cell < a->cell_count; cell++) {
        for (int i = 0; i < CELL_PIXELS; i++) counts[a->codes[cell][i]]++;
        for (int i = 0; i < CELL_PIXELS; i++) product += counts[b->codes[cell][i]];
        for (int i = 0; i < CELL_PIXELS; i++) counts[a->codes[cell][i]] = 0;
    }
    return product;
}

/* 1 - d, with the correlation d of Uzun et al.'s equation 1. */
static float difference(const texture *a, const texture *b) {
    return (float)(1 - histogram_product(a, b) / sqrt((double)a->square * b->square));
}

static void describe_region(mx_dc_rois *self, const mx_plane *grey, region place, texture *out) {
    mx_plane codes = mx_plane_over(self->codes, place.columns * CELL_PX, place.rows * CELL_PX);
    mx_plane around = {mx_plane_row(grey, place.top_px - RADIUS_PX) + place.left_px - RADIUS_PX,
                       codes.width + 2 * RADIUS_PX, codes.height + 2 * RADIUS_PX, grey->stride};
    self->lbp_kernels->codes(&around, RADIUS_PX, &codes);
    for (int y = 0; y < codes.height; y++)
        for (int x = 0; x < codes.width; x++)
            out->codes[y / CELL_PX * place.columns + x / CELL_PX]
                      [y % CELL_PX * CELL_PX + x % CELL_PX] = (uint8_t)mx_plane_row(&codes, y)[x];
    out->cell_count = place.columns * place.rows;
    out->square = histogram_product(out, out);
}

static void describe(mx_dc_rois *self, const mx_dc_rois_clip *clip, int number, texture *textures) {
    const mx_plane *grey = clip->grey(clip->context, number);
    for (int i = 0; i < BLURS; i++) self->image_kernels->blur(grey, 0.25F, self->blur_scratch);
    for (int r = 0; r < REGION_COUNT; r++) describe_region(self, grey, REGIONS[r], &textures[r]);
}

/* Noise, light and the head carry a face ever further from its first frame, often further than a
 * faint expression does. If the last frame is at rest too, what counts is the detour on the way
 * from one to the other. */
static void measure_changes(mx_dc_rois *self, const mx_dc_rois_clip *clip, int count) {
    describe(self, clip, 0, self->first);
    describe(self, clip, count - 1, self->last);
    float direct[REGION_COUNT];
    for (int r = 0; r < REGION_COUNT; r++) direct[r] = difference(&self->first[r], &self->last[r]);
    for (int number = 0; number < count; number++) {
        describe(self, clip, number, self->current);
        for (int r = 0; r < REGION_COUNT; r++) {
            float change = difference(&self->first[r], &self->current[r]);
            if (clip->ends_at_rest)
                change += difference(&self->last[r], &self->current[r]) - direct[r];
            self->changes[r][number] = change;
        }
    }
}

/* In place; gives the highest value. */
static float smooth(const mx_trace *trace, int count, float *changes) {
    float raw[MX_TRACE_LENGTH], top = -INFINITY;
    for (int i = 0; i < count; i++) raw[i] = changes[i];
    for (int i = 0; i < count; i++) {
        double sum = 0, total = 0;
        for (int k = 0; k < count; k++) {
            double weight = 1 - fabs(mx_trace_ms(trace, k) - mx_trace_ms(trace, i)) / SMOOTHING_MS;
            if (weight <= 0) continue;
            sum += weight * raw[k];
            total += weight;
        }
        changes[i] = (float)(sum / total);
        top = fmaxf(top, changes[i]);
    }
    return top;
}

/* Keeps the half with the larger sum. Of an odd number, both halves have the middle one. */
static int divide_and_conquer(const float *changes, int from, int count) {
    while (count > 1) {
        int half = (count + 1) / 2;
        float lead = 0;
        for (int i = 0; i < half; i++) lead += changes[from + count - half + i] - changes[from + i];
        if (lead > 0) from += count - half;
        count = half;
    }
    return from;
}

int mx_dc_rois_find(mx_dc_rois *search, const mx_dc_rois_clip *clip) {
    const int count = (int)clip->trace->count;
    measure_changes(search, clip, count);
    const float *changes = search->changes[0];
    float highest = -INFINITY;
    for (int r = 0; r < REGION_COUNT; r++) {
        float top = smooth(clip->trace, count, search->changes[r]);
        if (top > highest) changes = search->changes[r];
        highest = fmaxf(highest, top);
    }
    int apex = divide_and_conquer(changes, 1, count - 1);
    const float near_top = NEAR_TOP_SHARE * changes[apex];
    while (apex > 1 && changes[apex - 1] >= near_top) apex--;
    return apex;
}
