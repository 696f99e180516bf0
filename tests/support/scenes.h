/* Pairs of pictures whose true flow is known. */
#ifndef MX_TESTS_SUPPORT_SCENES_H
#define MX_TESTS_SUPPORT_SCENES_H

#include "support/planes.h"

#include "motion/flow.h"

/* The whole picture shifts, and a patch in its middle also rises. */
typedef struct {
    float right, down, rise;
} movement;

typedef struct {
    mx_plane first, second;
    mx_flow truth, flow;
} scene;

static inline float texture(float x, float y) {
    return 128 + 40 * sinf(0.11F * x + 0.05F * y) + 35 * cosf(0.13F * y - 0.04F * x) +
           18 * sinf(0.37F * x - 0.21F * y) + 18 * sinf(0.19F * x + 0.43F * y) +
           8 * sinf(0.8F * x) * cosf(0.7F * y);
}

static inline scene film(int width, int height, movement move, float noise) {
    scene made = {.first = tight_plane(width, height),
                  .second = tight_plane(width, height),
                  .truth = {tight_plane(width, height), tight_plane(width, height)},
                  .flow = {tight_plane(width, height), tight_plane(width, height)}};
    mx_random random = mx_random_stream(3, 0);
    FOR_EACH_PIXEL(&made.first, x, y) {
        float distance = hypotf(x - width / 2.0F, y - height / 2.0F) / (width / 5.0F);
        float u = move.right, v = move.down - move.rise * expf(-distance * distance / 2);
        *pixel(&made.truth.u, x, y) = u;
        *pixel(&made.truth.v, x, y) = v;
        *pixel(&made.first, x, y) = texture(x + u, y + v) + noise * mx_random_normal(&random);
        *pixel(&made.second, x, y) = texture(x, y) + noise * mx_random_normal(&random);
    }
    return made;
}

static inline void strike(scene *made) {
    mx_plane_free(&made->first);
    mx_plane_free(&made->second);
    mx_flow_free(&made->truth);
    mx_flow_free(&made->flow);
}

static inline double endpoint_error(const mx_flow *a, const mx_flow *b) {
    double sum = 0;
    FOR_EACH_PIXEL(&a->u, x, y) {
        sum += hypotf(*pixel(&a->u, x, y) - *pixel(&b->u, x, y),
                      *pixel(&a->v, x, y) - *pixel(&b->v, x, y));
    }
    return sum / a->u.width / a->u.height;
}

#endif
