/* A model's answer for each row of a manifest. */
#ifndef MX_SCORING_PREDICT_H
#define MX_SCORING_PREDICT_H

#include "backbones/set.h"
#include "clips/rows.h"
#include "model/model.h"

/* How a clip reaches the network. */
typedef enum {
    MX_ROUTE_FULL,   /* as in `analyze` */
    MX_ROUTE_FLOW,   /* without its appearance */
    MX_ROUTE_COARSE, /* as a 28 x 28 flow file of 8 bits */
} mx_route;

const char *mx_route_name(mx_route route);

typedef struct {
    int label;
    bool uncertain;
    float probabilities[MX_MAX_CLASSES];
    float action_units[MX_MAX_ACTION_UNITS];
    float nature[MX_NATURE_COUNT];
} mx_prediction;

typedef struct {
    const mx_model *model;
    const mx_backbone_set *backbones; /* the model's, or NULL if it has none */
    mx_route route;
} mx_predictor;

/* Fills a prediction for each row. It keeps no clip in memory. */
bool mx_predict_rows(const mx_clip_source *source, mx_predictor predictor,
                     mx_prediction *predictions, mx_error *error);

#endif
