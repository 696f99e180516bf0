#include "face/field.h"

#include <math.h>

/* Added to both sides of the division, so that the noise of black areas is not blown up. */
static const float DARK_LEVEL = 12;
static const float EVEN_LEVEL = 128;

mx_point mx_cell_centre(int cell) {
    int row = cell / MX_FIELD_SIDE, column = cell % MX_FIELD_SIDE;
    return (mx_point){((float)column + 0.5F) / MX_FIELD_SIDE, ((float)row + 0.5F) / MX_FIELD_SIDE};
}

float mx_bell_at(mx_bell bell, mx_point point) {
    float x = (point.x - bell.x) / bell.across, y = (point.y - bell.y) / bell.down;
    return expf(-(x * x + y * y) / 2);
}

/* Below the eyes the outline is half an ellipse. */
static const float HALF_WIDTH = 0.42F, WIDEST_AT = 0.3F, TO_CHIN = 0.72F;

float mx_face_radius(mx_point point) {
    return mx_length(
        (mx_point){(point.x - 0.5F) / HALF_WIDTH, fmaxf(point.y - WIDEST_AT, 0) / TO_CHIN});
}

float mx_face_half_width(float y) {
    float below = mx_face_radius((mx_point){0.5F, y});
    return HALF_WIDTH * sqrtf(fmaxf(1 - below * below, 0));
}

static mx_plane average_cells(const mx_image_kernels *kernels, const mx_plane *crop, float *cells) {
    float scratch[MX_CROP_SIDE];
    mx_plane grid = mx_plane_over(cells, MX_FIELD_SIDE, MX_FIELD_SIDE);
    kernels->shrink(crop, &grid, scratch);
    return grid;
}

void mx_field_from_flow(const mx_image_kernels *kernels, const mx_plane *u, const mx_plane *v,
                        mx_field *field) {
    average_cells(kernels, u, field->u);
    average_cells(kernels, v, field->v);
    float to_crop_px = MX_CROP_SIDE / (float)u->width;
    for (int cell = 0; cell < MX_FIELD_CELLS; cell++) {
        field->u[cell] *= to_crop_px;
        field->v[cell] *= to_crop_px;
    }
}

void mx_even_out_light(const mx_image_kernels *kernels, const mx_plane *grey,
                       const mx_plane *blur) {
    float cells[MX_FIELD_CELLS], scratch[2 * MX_FIELD_SIDE];
    mx_plane grid = average_cells(kernels, grey, cells);
    /* Twice gives a standard deviation of about 10 pixels: wider than a brow, narrower than the
     * shading of a cheek. */
    kernels->blur(&grid, 1.0F / 3, scratch);
    kernels->blur(&grid, 1.0F / 3, scratch);
    float to_grid = MX_FIELD_SIDE / (float)grey->width;
    kernels->warp(&grid, mx_affine_scaling(to_grid, to_grid), blur);
    kernels->divide(grey, blur, DARK_LEVEL, EVEN_LEVEL);
}
