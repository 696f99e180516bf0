/* Places the face crop from landmarks of any scheme. */
#ifndef MX_FACE_ALIGN_H
#define MX_FACE_ALIGN_H

#include "base/error.h"
#include "image/affine.h"

/* Finds the rotation, scaling and shift from the crop (MX_CROP_SIDE pixels a side) to the picture.
 * In shares of its side, the crop has the eyes at (0.30, 0.28) and (0.70, 0.28), and the middle of
 * the mouth at (0.50, 0.71). Fails on an unknown number of points, or points that are no face. */
bool mx_align(const mx_point *landmarks, int count, mx_affine *crop_to_upright, mx_error *error);

/* How far two crops lie apart, in the first one's pixels: the most at the eyes or the mouth. */
float mx_crop_distance(mx_affine first, mx_affine second);

#endif
