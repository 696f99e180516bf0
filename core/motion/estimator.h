/* Optical flow by either method. */
#ifndef MX_MOTION_ESTIMATOR_H
#define MX_MOTION_ESTIMATOR_H

#include "model/preprocessing.h"
#include "motion/farneback.h"
#include "motion/tvl1.h"

typedef struct {
    mx_flow_method method;
    mx_farneback_settings farneback; /* TV-L1's follow from the size */
    mx_simd simd;
} mx_estimator_settings;

/* One of the two is open. All zeros is a closed one. */
typedef struct {
    mx_tvl1 *tvl1;
    mx_farneback *farneback;
} mx_estimator;

mx_estimator_settings mx_default_estimator_settings(mx_flow_method method);
bool mx_estimator_open(const mx_estimator_settings *settings, mx_size size, mx_estimator *estimator,
                       mx_error *error);
void mx_estimator_close(mx_estimator *estimator);

/* One first image serves any number of calls to solve. Planes have that size, and any stride. */
void mx_estimator_set_first(const mx_estimator *estimator, const mx_plane *first);
void mx_estimator_solve(const mx_estimator *estimator, const mx_plane *second, const mx_flow *flow);

#endif
