/* The backbones' features of flows. A flow's row is mx_backbones_feature_count floats long. */
#ifndef MX_BACKBONES_FEATURES_H
#define MX_BACKBONES_FEATURES_H

#include "backbones/set.h"
#include "base/parallel.h"
#include "pipeline/observation.h"

/* One row, on the calling thread. */
bool mx_backbone_features(const mx_backbone_set *set, const mx_observation *observation, float *row,
                          mx_error *error);

typedef struct {
    int count;
    /* Fills in a flow, and returns how many quarter turns its image is to get, from 0 to 3. Several
     * threads call it at once. */
    int (*get)(const void *context, int index, mx_observation *observation);
    const void *context;
} mx_flow_list;

/* A row for each flow, with a progress bar. `cache` is NULL, or a folder that keeps features under
 * a hash of the backbone's file and its input. */
bool mx_backbone_matrix(const mx_backbone_set *set, mx_flow_list flows, const char *cache,
                        const mx_parallel *parallel, float *matrix, mx_error *error);

#endif
