#include "face/regions.h"

#include "base/scalar.h"

#include <math.h>

typedef struct {
    const char *name;
    mx_bell bell;
} region;

static const region REGIONS[MX_REGION_COUNT] = {
    [MX_BROW_REGIONS] = {"left inner brow", {0.41F, 0.15F, 0.05F, 0.04F}},
    {"right inner brow", {0.59F, 0.15F, 0.05F, 0.04F}},
    {"left outer brow", {0.24F, 0.12F, 0.05F, 0.04F}},
    {"right outer brow", {0.76F, 0.12F, 0.05F, 0.04F}},
    [MX_CHEEK_REGIONS] = {"left upper cheek", {0.28F, 0.42F, 0.05F, 0.03F}},
    {"right upper cheek", {0.72F, 0.42F, 0.05F, 0.03F}},
    {"left nose wing", {0.39F, 0.52F, 0.04F, 0.04F}},
    {"right nose wing", {0.61F, 0.52F, 0.04F, 0.04F}},
    {"left lower cheek", {0.26F, 0.58F, 0.04F, 0.05F}},
    {"right lower cheek", {0.74F, 0.58F, 0.04F, 0.05F}},
    [MX_MOUTH_REGIONS] = {"left mouth corner", {0.33F, 0.71F, 0.04F, 0.04F}},
    {"right mouth corner", {0.67F, 0.71F, 0.04F, 0.04F}},
    {"upper lip", {0.50F, 0.65F, 0.06F, 0.03F}},
    {"lower lip", {0.50F, 0.78F, 0.06F, 0.03F}},
    {"chin", {0.50F, 0.89F, 0.06F, 0.04F}},
    [MX_EYE_REGIONS] = {"left eye", {0.30F, 0.27F, 0.05F, 0.03F}},
    {"right eye", {0.70F, 0.27F, 0.05F, 0.03F}},
};

/* In shares of the crop's side: the width over which regions fade before the outline, and how fast
 * a turn brings that in. */
static const float OUTLINE_FADE = 0.08F, OUTWARD_PER_DEGREE = 0.009F;

const char *mx_region_name(int index) {
    return index >= 0 && index < MX_REGION_COUNT ? REGIONS[index].name : NULL;
}

void mx_region_map_init(mx_region_map *map) {
    for (int i = 0; i < MX_REGION_COUNT; i++) {
        float total = 0;
        for (int cell = 0; cell < MX_FIELD_CELLS; cell++) {
            float weight = mx_bell_at(REGIONS[i].bell, mx_cell_centre(cell));
            map->weights[i][cell] = weight > 0.02F ? weight : 0;
            total += map->weights[i][cell];
        }
        for (int cell = 0; cell < MX_FIELD_CELLS; cell++) map->weights[i][cell] /= total;
    }
}

mx_shifts mx_region_shifts(const mx_region_map *map, const mx_field *field) {
    mx_shifts shifts = {0};
    for (int cell = 0; cell < MX_FIELD_CELLS; cell++) {
        for (int i = 0; i < MX_REGION_COUNT; i++) {
            shifts.of[i].x += map->weights[i][cell] * field->u[cell];
            shifts.of[i].y += map->weights[i][cell] * field->v[cell];
        }
    }
    return shifts;
}

float mx_region_visibility(int index, float yaw_degrees) {
    float to_far_side = (REGIONS[index].bell.x - 0.5F) * (yaw_degrees < 0 ? -1.0F : 1.0F);
    float out = to_far_side + OUTWARD_PER_DEGREE * fabsf(yaw_degrees);
    float outline = mx_face_half_width(REGIONS[index].bell.y);
    return mx_clamp((outline - out) / OUTLINE_FADE, 0, 1);
}

mx_shifts mx_shifts_add(const mx_shifts *a, float times, const mx_shifts *b) {
    mx_shifts sum;
    for (int i = 0; i < MX_REGION_COUNT; i++)
        sum.of[i] = (mx_point){a->of[i].x + times * b->of[i].x, a->of[i].y + times * b->of[i].y};
    return sum;
}

float mx_shifts_dot(const mx_shifts *a, const mx_shifts *b) {
    float sum = 0;
    for (int i = 0; i < MX_EYE_REGIONS; i++)
        sum += a->of[i].x * b->of[i].x + a->of[i].y * b->of[i].y;
    return sum / 2;
}

float mx_shifts_size(const mx_shifts *shifts) { return sqrtf(mx_shifts_dot(shifts, shifts)); }

float mx_shifts_of_brows(const mx_shifts *shifts) {
    mx_shifts brows = {0};
    for (int i = MX_BROW_REGIONS; i < MX_CHEEK_REGIONS; i++) brows.of[i] = shifts->of[i];
    return mx_shifts_size(&brows);
}

float mx_shifts_of_eyes(const mx_shifts *shifts) {
    const mx_point *eyes = &shifts->of[MX_EYE_REGIONS];
    return (mx_length(eyes[0]) + mx_length(eyes[1])) / 2;
}
