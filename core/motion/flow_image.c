#include "motion/flow_image.h"

#include "motion/flow_image_kernels.h"

#include <math.h>

/* A spread below this share of the values themselves is rounding, and must not become a pattern. */
static const double LEAST_SPREAD = 1e-5;

static float inverse_spread(double spread, double size) {
    return spread > LEAST_SPREAD * fabs(size) && spread > 1e-30 ? (float)(1 / spread) : 0;
}

static mx_rescaling standardising(const mx_plane *plane) {
    /* Sums about the first value keep their precision under a large offset. */
    double first = plane->data[0], sum = 0, squares = 0;
    for (int y = 0; y < plane->height; y++) {
        const float *row = mx_plane_row(plane, y);
        for (int x = 0; x < plane->width; x++) {
            sum += row[x] - first;
            squares += (row[x] - first) * (row[x] - first);
        }
    }
    double count = (double)plane->width * plane->height, mean = sum / count;
    double deviation = sqrt(fmax(squares / count - mean * mean, 0));
    return (mx_rescaling){(float)(first + mean), inverse_spread(deviation, first + mean)};
}

void mx_flow_image(const mx_flow *flow, mx_simd simd, const mx_plane rgb[3]) {
    const mx_flow_image_kernels *kernels = MX_PICK_KERNELS(mx_flow_image_kernels, simd);
    const mx_rescaling channels[2] = {standardising(&flow->u), standardising(&flow->v)};
    kernels->to_polar(flow, channels, &rgb[0], &rgb[1]);
    mx_range lengths = mx_plane_range(&rgb[1]);
    float gain = 255 * inverse_spread(lengths.high - lengths.low, lengths.high);
    kernels->to_colours(rgb, (mx_rescaling){lengths.low, gain});
}
