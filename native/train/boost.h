/* Fits trees with XGBoost. It needs only XGBoost's C interface and the core. */
#ifndef MX_TRAIN_BOOST_H
#define MX_TRAIN_BOOST_H

#include "learn/trees.h"

typedef struct {
    int depth, rounds;
    float rate;
} mx_boost_settings;

typedef struct {
    const float *features; /* `feature_count` for each row; NaN is missing */
    const int *labels;
    const float *weights;
    int count, feature_count, class_count;
} mx_boost_rows;

typedef struct mx_booster mx_booster;

/* Fails in a build without XGBoost. Call it before long work. */
bool mx_boost_check(mx_error *error);

/* It runs on one thread and draws nothing at random, so the same rows give the same trees. */
bool mx_booster_open(const mx_boost_rows *rows, mx_boost_settings settings, mx_booster **booster,
                     mx_error *error);
void mx_booster_close(mx_booster *booster);
/* Adds a tree for each class. */
bool mx_booster_grow(mx_booster *booster, mx_error *error);
/* The trees so far, for the core to evaluate. */
bool mx_booster_export(const mx_booster *booster, mx_trees *trees, mx_error *error);

#if MX_HAS_XGBOOST
#include <xgboost/c_api.h>

/* For checks against XGBoost's own predictions. */
BoosterHandle mx_booster_handle(const mx_booster *booster);
#endif

#endif
