#include "motion/estimator.h"

mx_estimator_settings mx_default_estimator_settings(mx_flow_method method) {
    return (mx_estimator_settings){method, mx_default_farneback_settings(), mx_best_simd()};
}

bool mx_estimator_open(const mx_estimator_settings *settings, mx_size size, mx_estimator *estimator,
                       mx_error *error) {
    *estimator = (mx_estimator){0};
    if (settings->method == MX_FLOW_FARNEBACK)
        return mx_farneback_open(&settings->farneback, size, settings->simd, &estimator->farneback,
                                 error);
    mx_tvl1_settings tvl1 = mx_default_tvl1_settings(size.width, size.height);
    tvl1.simd = settings->simd;
    return mx_tvl1_open(&tvl1, &estimator->tvl1, error);
}

void mx_estimator_close(mx_estimator *estimator) {
    mx_tvl1_close(estimator->tvl1);
    mx_farneback_close(estimator->farneback);
    *estimator = (mx_estimator){0};
}

void mx_estimator_set_first(const mx_estimator *estimator, const mx_plane *first) {
    if (estimator->tvl1)
        mx_tvl1_set_first(estimator->tvl1, first);
    else
        mx_farneback_set_first(estimator->farneback, first);
}

void mx_estimator_solve(const mx_estimator *estimator, const mx_plane *second,
                        const mx_flow *flow) {
    if (estimator->tvl1)
        mx_tvl1_solve(estimator->tvl1, second, NULL, flow);
    else
        mx_farneback_solve(estimator->farneback, second, flow);
}
