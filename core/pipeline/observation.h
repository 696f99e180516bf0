/* What a recogniser is shown of one expression. Training and analysis make it by the same code. */
#ifndef MX_PIPELINE_OBSERVATION_H
#define MX_PIPELINE_OBSERVATION_H

#include "microexpr.h"
#include "model/preprocessing.h"

typedef struct {
    /* From onset to apex, less the head's motion, in pixels of the crop: rightward, downward. */
    float flow[2][MX_CROP_PIXELS];
    bool has_appearance;                   /* false for a flow file */
    uint8_t appearance[3][MX_CROP_PIXELS]; /* the magnified apex: red, green, blue */
} mx_observation;

#endif
