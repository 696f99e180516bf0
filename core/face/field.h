/* The face crop as a coarse grid of cells, on which light and movement are measured. */
#ifndef MX_FACE_FIELD_H
#define MX_FACE_FIELD_H

#include "image/image_kernels.h"

enum { MX_FIELD_SIDE = 14, MX_FIELD_CELLS = MX_FIELD_SIDE * MX_FIELD_SIDE };

/* How far each cell moved, in pixels of the crop at MX_CROP_SIDE: rightward, downward. */
typedef struct {
    float u[MX_FIELD_CELLS], v[MX_FIELD_CELLS];
} mx_field;

/* A bell over the crop. Its centre and its standard deviations are in shares of the crop's side. */
typedef struct {
    float x, y, across, down;
} mx_bell;

/* In shares of the crop's side. */
mx_point mx_cell_centre(int cell);
/* 1 at its centre. */
float mx_bell_at(mx_bell bell, mx_point point);

/* 1 on the face's outline, which narrows from the eyes to the chin; less within it. */
float mx_face_radius(mx_point point);
/* From the middle to that outline, at a height. */
float mx_face_half_width(float y);

/* The planes below are crops, whose side is a multiple of MX_FIELD_SIDE up to MX_CROP_SIDE. */

void mx_field_from_flow(const mx_image_kernels *kernels, const mx_plane *u, const mx_plane *v,
                        mx_field *field);
/* Divides a grey crop by its own blur, which it leaves in `blur`. Flow then sees the same contrast
 * on any skin and at any exposure, and a change of light does not look like movement. */
void mx_even_out_light(const mx_image_kernels *kernels, const mx_plane *grey, const mx_plane *blur);

#endif
