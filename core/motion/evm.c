/* Every step is linear, and the magnified bands share one factor. So the filter in time runs once,
 * on level 1 of the Gaussian pyramid, and the sum of the Laplacian bands from there up is that
 * level less the enlarged top one. The finest band, mostly noise, and the top level, mostly
 * lighting, are left as they are, as in Wu et al.'s code. */
#include "motion/evm.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "image/frame.h"
#include "image/pyramid.h"
#include "motion/evm_kernels.h"

#include <float.h>
#include <math.h>

enum { MAX_CHANNELS = 3 };
/* The top level is the last with this many pixels a side: 7 x 7 for a face of 112. */
enum { MIN_TOP_SIDE = 4 };
/* Short enough to pass for no time, and long enough to divide by. */
static const double INSTANT_S = 1e-6;
/* By then the slowest filter has long come to rest. */
static const double LONGEST_GAP_S = 1e6;

struct mx_evm {
    mx_evm_settings settings;
    const mx_evm_kernels *kernels;
    mx_pyramid pyramid;
    int top;                                /* the index of the coarsest level; at least 2 */
    mx_plane levels[MX_MAX_PYRAMID_LEVELS]; /* from 1; level 0 is the caller's frame */
    mx_evm_filter filters[MAX_CHANNELS];
    bool started;
    double last_ms;
};

mx_evm_settings mx_default_evm_settings(int width, int height, int channels) {
    return (mx_evm_settings){.width = width,
                             .height = height,
                             .channels = channels,
                             .factor = 20,
                             .low_hz = 1,
                             .high_hz = 5,
                             .simd = mx_best_simd()};
}

static bool check_settings(const mx_evm_settings *settings, mx_error *error) {
    if (!mx_frame_check_size(settings->width, settings->height, error)) return false;
    if (settings->channels < 1 || settings->channels > MAX_CHANNELS)
        return mx_fail(error, MX_ERROR_ARGUMENT, "expected 1 to %d channels to magnify, but got %d",
                       MAX_CHANNELS, settings->channels);
    if (!(settings->factor >= 0 && settings->factor <= MX_EVM_MAX_FACTOR))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "expected a magnification factor from 0 to %d, but got %g",
                       MX_EVM_MAX_FACTOR, settings->factor);
    if (!(settings->low_hz >= (float)MX_EVM_MIN_HZ && settings->low_hz < settings->high_hz &&
          settings->high_hz <= MX_EVM_MAX_HZ))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "expected a band from a lower to a higher frequency, within %g to %g Hz, "
                       "but got %g to %g Hz",
                       MX_EVM_MIN_HZ, MX_EVM_MAX_HZ, settings->low_hz, settings->high_hz);
    return true;
}

static bool allocate_level(const mx_evm *evm, int level, mx_plane *plane, mx_error *error) {
    return mx_plane_allocate(plane, mx_pyramid_side(evm->settings.width, level),
                             mx_pyramid_side(evm->settings.height, level), error);
}

static bool allocate(mx_evm *evm, mx_error *error) {
    for (int level = 1; level <= evm->top; level++)
        if (!allocate_level(evm, level, &evm->levels[level], error)) return false;
    for (int channel = 0; channel < evm->settings.channels; channel++) {
        mx_evm_filter *filter = &evm->filters[channel];
        if (!allocate_level(evm, 1, &filter->input, error) ||
            !allocate_level(evm, 1, &filter->output, error) ||
            !allocate_level(evm, 1, &filter->rate, error))
            return false;
    }
    return mx_pyramid_allocate(&evm->pyramid, evm->settings.width, evm->settings.simd, error);
}

bool mx_evm_open(const mx_evm_settings *settings, mx_evm **evm, mx_error *error) {
    *evm = NULL;
    if (!check_settings(settings, error)) return false;
    mx_evm *opened = mx_allocate(1, sizeof *opened, error);
    if (!opened) return false;
    opened->settings = *settings;
    opened->kernels = MX_PICK_KERNELS(mx_evm_kernels, settings->simd);
    opened->top =
        mx_max_int(mx_pyramid_levels(settings->width, settings->height, MIN_TOP_SIDE) - 1, 2);
    if (!allocate(opened, error)) {
        mx_evm_close(opened);
        return false;
    }
    *evm = opened;
    return true;
}

void mx_evm_close(mx_evm *evm) {
    if (!evm) return;
    for (int level = 1; level <= evm->top; level++) mx_plane_free(&evm->levels[level]);
    for (int channel = 0; channel < MAX_CHANNELS; channel++) {
        mx_plane_free(&evm->filters[channel].input);
        mx_plane_free(&evm->filters[channel].output);
        mx_plane_free(&evm->filters[channel].rate);
    }
    mx_pyramid_free(&evm->pyramid);
    mx_free(evm);
}

void mx_evm_reset(mx_evm *evm) { evm->started = false; }

/* Two solutions of y'' + 2 d y' + w^2 y = 0. With q^2 = w^2 - d^2, they are e^(-d t) cos(q t) and
 * e^(-d t) sin(q t) / q, whether q is real or imaginary. */
typedef struct {
    double even, odd;
} decay;

static decay decay_after(double damping, double centre_square, double seconds) {
    double q_square = centre_square - damping * damping, q = fmax(sqrt(fabs(q_square)), 1e-9);
    if (q_square > 0) {
        double envelope = exp(-damping * seconds);
        return (decay){envelope * cos(q * seconds), envelope * sin(q * seconds) / q};
    }
    double slow = exp((q - damping) * seconds), gap = -expm1(-2 * q * seconds);
    return (decay){slow * (1 - gap / 2), slow * gap / (2 * q)};
}

/* The Butterworth band-pass of first order is y'' + 2 d y' + w^2 y = 2 d x', where 2 d is the
 * band's width and w its centre. On a ramp x' is constant, so y decays towards 2 d x' / w^2. This
 * is what resampling to a fixed clock comes to as the clock gets faster. */
static mx_evm_step step_over(const mx_evm_settings *settings, double seconds) {
    double low = 2 * MX_PI * settings->low_hz, high = 2 * MX_PI * settings->high_hz;
    double damping = (high - low) / 2, centre_square = low * high;
    decay left = decay_after(damping, centre_square, seconds);
    double output_kept = left.even + damping * left.odd, rate_kept = left.even - damping * left.odd;
    double drive = 2 * damping / seconds;
    return (mx_evm_step){
        .output = {(float)output_kept, (float)left.odd,
                   (float)((1 - output_kept) * drive / centre_square)},
        .rate = {(float)(-centre_square * left.odd), (float)rate_kept, (float)(drive * left.odd)},
    };
}

void mx_evm_push(mx_evm *evm, const mx_plane *frame, double ms) {
    mx_evm_step step = {0}; /* forgets the past, and puts the filter at rest */
    if (evm->started)
        step = step_over(&evm->settings,
                         fmin(fmax((ms - evm->last_ms) / 1000, INSTANT_S), LONGEST_GAP_S));
    for (int channel = 0; channel < evm->settings.channels; channel++) {
        mx_pyramid_reduce(&evm->pyramid, &frame[channel], 1, &evm->levels[1]);
        evm->kernels->advance(&evm->filters[channel], &evm->levels[1], &step);
    }
    evm->started = true;
    evm->last_ms = ms;
}

/* Leaves the sum of the bands in level 1. */
static void sum_bands(mx_evm *evm, const mx_plane *passed) {
    const mx_plane *levels = evm->levels;
    mx_pyramid_reduce(&evm->pyramid, passed, -1, &levels[2]);
    for (int level = 3; level <= evm->top; level++)
        mx_pyramid_reduce(&evm->pyramid, &levels[level - 1], 1, &levels[level]);
    for (int level = evm->top; level > 2; level--)
        mx_pyramid_expand(&evm->pyramid, &levels[level], 1, &levels[level - 1]);
    mx_pyramid_expand_onto(&evm->pyramid, &levels[2], 1,
                           (mx_pyramid_base){passed, -FLT_MAX, FLT_MAX}, &levels[1]);
}

void mx_evm_render(mx_evm *evm, const mx_plane *frame, const mx_plane *magnified) {
    for (int channel = 0; channel < evm->settings.channels; channel++) {
        sum_bands(evm, &evm->filters[channel].output);
        mx_pyramid_expand_onto(&evm->pyramid, &evm->levels[1], evm->settings.factor,
                               (mx_pyramid_base){&frame[channel], 0, 255}, &magnified[channel]);
    }
}
