/* What PSO did for a model, or for each fold's. */
#ifndef MX_SCORING_SEARCHES_H
#define MX_SCORING_SEARCHES_H

#include "model/model.h"

enum { MX_MAX_FEATURE_GROUPS = MX_MAX_BACKBONES };

/* The runs of a source's features: one for each backbone, or each plane of the flow. */
typedef struct {
    const char *source; /* "backbones", "network" or "flow" */
    int count;
    const char *names[MX_MAX_FEATURE_GROUPS];
    int sizes[MX_MAX_FEATURE_GROUPS];
} mx_feature_groups;

/* `backbones` is NULL, or must outlive the result. */
mx_feature_groups mx_group_features(const mx_backbones *backbones, mx_expert source);

typedef struct {
    mx_convergence convergence;
    int kept[MX_MAX_FEATURE_GROUPS];
} mx_search_record;

/* A source that was not searched has no iterations. */
typedef struct {
    mx_search_record sources[MX_SOURCE_COUNT];
} mx_model_searches;

mx_model_searches mx_searches_of(const mx_model *model);

/* All zeros writes nothing. */
typedef struct {
    const mx_backbones *backbones;
    const mx_model_searches *models;
    int count;
} mx_searches;

bool mx_was_searched(mx_searches searches, mx_expert source);
/* Over the models. */
mx_convergence mx_mean_convergence(mx_searches searches, mx_expert source);
double mx_mean_kept(mx_searches searches, mx_expert source, int group);

#endif
