/* Eulerian video magnification (Wu et al. 2012): the bands of a Laplacian pyramid pass through a
 * Butterworth band-pass in time, and are amplified and added back. */
#ifndef MX_MOTION_EVM_H
#define MX_MOTION_EVM_H

#include "image/plane.h"

#define MX_EVM_MIN_HZ 0.01
#define MX_EVM_MAX_HZ 1000.0
enum { MX_EVM_MAX_FACTOR = 1000 };

typedef struct {
    int width, height;
    int channels; /* 1 to 3 planes a frame */
    float factor;
    float low_hz, high_hz;
    mx_simd simd;
} mx_evm_settings;

typedef struct mx_evm mx_evm;

/* Factor 20, from 1 to 5 Hz. */
mx_evm_settings mx_default_evm_settings(int width, int height, int channels);
bool mx_evm_open(const mx_evm_settings *settings, mx_evm **evm, mx_error *error);
void mx_evm_close(mx_evm *evm);
/* The filter will be at rest on the next frame. */
void mx_evm_reset(mx_evm *evm);

/* Takes the picture to change along a straight ramp from one frame to the next. The cost is the
 * same for any gap; a timestamp that does not advance counts as an instant change. */
void mx_evm_push(mx_evm *evm, const mx_plane *frame, double ms);
/* Adds the magnified change to `frame`, which is the one pushed last, and holds the sum to 0..255.
 * `magnified` may be `frame` itself. */
void mx_evm_render(mx_evm *evm, const mx_plane *frame, const mx_plane *magnified);

#endif
