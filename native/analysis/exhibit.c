#include "analysis/exhibit.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "motion/flow.h"

#include <math.h>
#include <string.h>

#if MX_HAS_STB
#include <stb_image_write.h>
#endif

enum { JPEG_QUALITY = 85 }; /* any lower, and its blocks flicker more than a faint movement */

typedef uint8_t rgba[4];

bool mx_exhibit_check(mx_error *error) {
    return MX_HAS_STB ||
           mx_fail(error, MX_ERROR_UNAVAILABLE,
                   "this build cannot draw evidence; install stb (libstb-dev) and build again");
}

#if MX_HAS_STB
typedef struct {
    mx_bytes *bytes;
    size_t capacity;
    mx_error *error;
    bool failed;
} jpeg_sink;

static void take_bytes(void *context, void *bytes, int size) {
    jpeg_sink *sink = context;
    mx_bytes *kept = sink->bytes;
    uint8_t *data = mx_grow(kept->data, &sink->capacity, kept->size + (size_t)size, 1, sink->error);
    sink->failed |= !data;
    if (!data) return;
    kept->data = data;
    memcpy(data + kept->size, bytes, (size_t)size);
    kept->size += (size_t)size;
}

static bool encode(rgba *canvas, int frames, mx_bytes *jpeg, mx_error *error) {
    jpeg_sink sink = {.bytes = jpeg, .error = error};
    stbi_write_jpg_to_func(take_bytes, &sink, frames * MX_CROP_SIDE, MX_CROP_SIDE, sizeof(rgba),
                           canvas, JPEG_QUALITY);
    return !sink.failed;
}
#else
static bool encode(rgba *canvas, int frames, mx_bytes *jpeg, mx_error *error) {
    (void)canvas, (void)frames, (void)jpeg;
    return mx_exhibit_check(error);
}
#endif

static void paint_strip(const rgba (*frames)[MX_CROP_PIXELS], int count, rgba *canvas) {
    for (int y = 0; y < MX_CROP_SIDE; y++)
        for (int frame = 0; frame < count; frame++)
            for (int x = 0; x < MX_CROP_SIDE; x++)
                memcpy(canvas++, frames[frame][y * MX_CROP_SIDE + x], sizeof(rgba));
}

/* From 0 to 1. */
static float brightness(const rgba pixel) {
    return (float)(pixel[0] + 2 * pixel[1] + pixel[2]) / (4 * 255);
}

static void paint_flow(const mx_evidence *evidence, mx_exhibit *exhibit, rgba *canvas) {
    static const float FACE_SHARE = 0.55F; /* of the shading; more hides the colours */
    mx_flow flow = {mx_crop_plane((float *)evidence->flow[0]),
                    mx_crop_plane((float *)evidence->flow[1])};
    exhibit->longest_px = mx_flow_longest(&flow);
    mx_flow_paint(&flow, exhibit->longest_px, (uint8_t *)canvas);
    for (int pixel = 0; pixel < MX_CROP_PIXELS; pixel++) {
        float shade = 1 - FACE_SHARE * (1 - brightness(evidence->film.plain[0][pixel]));
        for (int channel = 0; channel < 3; channel++)
            canvas[pixel][channel] = (uint8_t)((float)canvas[pixel][channel] * shade);
    }
    for (int row = 0, y = MX_ARROW_SPACING / 2; row < MX_ARROW_SIDE; row++, y += MX_ARROW_SPACING)
        for (int column = 0; column < MX_ARROW_SIDE; column++) {
            int x = column * MX_ARROW_SPACING + MX_ARROW_SPACING / 2;
            exhibit->arrows[row][column] =
                (mx_point){mx_plane_row(&flow.u, y)[x], mx_plane_row(&flow.v, y)[x]};
        }
}

/* A cell's share of a pixel along one axis, for linear interpolation. */
static float cell_share(int cell, int pixel) {
    float place = ((float)pixel + 0.5F) * MX_ATTENTION_SIDE / MX_CROP_SIDE - 0.5F;
    return fmaxf(1 - fabsf(mx_clamp(place, 0, MX_ATTENTION_SIDE - 1) - (float)cell), 0);
}

static float attention_at(const float *attention, int pixel) {
    float sum = 0;
    for (int row = 0; row < MX_ATTENTION_SIDE; row++) {
        float down = cell_share(row, pixel / MX_CROP_SIDE);
        for (int column = 0; down > 0 && column < MX_ATTENTION_SIDE; column++)
            sum += down * cell_share(column, pixel % MX_CROP_SIDE) *
                   attention[row * MX_ATTENTION_SIDE + column];
    }
    return sum;
}

/* Lights the face from its least weighted place to its most. False if they are alike. */
static bool paint_attention(const mx_evidence *evidence, rgba *canvas) {
    static const float DIM[3] = {70, 80, 120}, LIT[3] = {340, 275, 110}; /* the colour of white */
    float least = 1, most = 0;
    for (int cell = 0; cell < MX_COUNT(evidence->attention); cell++) {
        least = fminf(least, evidence->attention[cell]);
        most = fmaxf(most, evidence->attention[cell]);
    }
    if (most <= least) return false;
    const rgba *apex = evidence->film.plain[evidence->film.count - 1];
    for (int pixel = 0; pixel < MX_CROP_PIXELS; pixel++) {
        float weight = (attention_at(evidence->attention, pixel) - least) / (most - least);
        float shade = (1 + 3 * brightness(apex[pixel])) / 4; /* dark skin shows the light too */
        for (int channel = 0; channel < 3; channel++)
            canvas[pixel][channel] = (uint8_t)mx_clamp(
                shade * (DIM[channel] + weight * (LIT[channel] - DIM[channel])), 0, 255);
    }
    return true;
}

static bool paint_all(const mx_evidence *evidence, rgba *canvas, mx_exhibit *exhibit,
                      mx_error *error) {
    const mx_film *film = &evidence->film;
    paint_strip(film->plain, film->count, canvas);
    if (!encode(canvas, film->count, &exhibit->jpegs[MX_PICTURE_PLAIN], error)) return false;
    paint_strip(film->magnified, film->count, canvas);
    if (!encode(canvas, film->count, &exhibit->jpegs[MX_PICTURE_MAGNIFIED], error)) return false;
    paint_flow(evidence, exhibit, canvas);
    if (!encode(canvas, 1, &exhibit->jpegs[MX_PICTURE_FLOW], error)) return false;
    return !paint_attention(evidence, canvas) ||
           encode(canvas, 1, &exhibit->jpegs[MX_PICTURE_ATTENTION], error);
}

bool mx_exhibit_make(const mx_evidence *evidence, mx_exhibit **exhibit, mx_error *error) {
    mx_exhibit *made = mx_allocate(1, sizeof *made, error);
    rgba *canvas = mx_allocate((size_t)MX_FILM_FRAMES * MX_CROP_PIXELS, sizeof(rgba), error);
    bool ok = made && canvas && paint_all(evidence, canvas, made, error);
    mx_free(canvas);
    if (!ok) {
        mx_exhibit_free(made);
        return false;
    }
    made->frame_count = evidence->film.count;
    made->curves = evidence->curves;
    *exhibit = made;
    return true;
}

void mx_exhibit_free(mx_exhibit *exhibit) {
    for (int picture = 0; exhibit && picture < MX_PICTURE_COUNT; picture++)
        mx_free(exhibit->jpegs[picture].data);
    mx_free(exhibit);
}
