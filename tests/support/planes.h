/* Planes for the tests of pyramids and motion. */
#ifndef MX_TESTS_SUPPORT_PLANES_H
#define MX_TESTS_SUPPORT_PLANES_H

#include "support/test.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/scalar.h"
#include "image/plane.h"

#define FOR_EACH_PIXEL(plane, x, y)                                                                \
    for (int y = 0; y < (plane)->height; y++)                                                      \
        for (int x = 0; x < (plane)->width; x++)

/* Zeros, in rows with no padding: a write past a row's end spoils the next row. */
static inline mx_plane tight_plane(int width, int height) {
    float *data = NULL;
    assert_ok(data = mx_allocate((size_t)width * (size_t)height, sizeof *data, &error));
    return mx_plane_over(data, width, height);
}

/* Edges repeat. */
static inline float *pixel(const mx_plane *plane, int x, int y) {
    return mx_plane_row(plane, mx_clamp_int(y, 0, plane->height - 1)) +
           mx_clamp_int(x, 0, plane->width - 1);
}

static inline void fill_randomly(const mx_plane *plane, mx_random *random, float low, float high) {
    FOR_EACH_PIXEL(plane, x, y) * pixel(plane, x, y) = mx_random_uniform(random, low, high);
}

static inline void assert_planes_near(const mx_plane *actual, const mx_plane *expected,
                                      double tolerance) {
    FOR_EACH_PIXEL(actual, x, y) {
        assert_near(*pixel(actual, x, y), *pixel(expected, x, y), tolerance);
    }
}

#endif
