/* The parts of the face whose movement is followed over time. */
#ifndef MX_FACE_REGIONS_H
#define MX_FACE_REGIONS_H

#include "face/field.h"

/* Each region's share of each cell. */
typedef struct {
    float weights[MX_REGION_COUNT][MX_FIELD_CELLS];
} mx_region_map;

/* How far each region has moved, in pixels of the crop. */
typedef struct {
    mx_point of[MX_REGION_COUNT];
} mx_shifts;

/* Where the groups start, in the order of `mx_region_name`. */
enum { MX_BROW_REGIONS = 0, MX_CHEEK_REGIONS = 4, MX_MOUTH_REGIONS = 10, MX_EYE_REGIONS = 15 };

void mx_region_map_init(mx_region_map *map);
mx_shifts mx_region_shifts(const mx_region_map *map, const mx_field *field);

/* 1 for a region in plain view, falling to 0 as a turn of the head takes it to the outline, where
 * the background moves behind it. Positive yaw is to the picture's right. */
float mx_region_visibility(int index, float yaw_degrees);

/* a + times * b */
mx_shifts mx_shifts_add(const mx_shifts *a, float times, const mx_shifts *b);
/* These two leave the eyes out, since blinks and gaze dwarf any expression there. They are scaled
 * so that a pair of regions which move one pixel each has size 1. */
float mx_shifts_dot(const mx_shifts *a, const mx_shifts *b);
float mx_shifts_size(const mx_shifts *shifts);
/* The size of the brows' part alone. */
float mx_shifts_of_brows(const mx_shifts *shifts);
/* The mean shift of the eyes: blinks and gaze. */
float mx_shifts_of_eyes(const mx_shifts *shifts);

#endif
