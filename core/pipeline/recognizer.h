/* Names what an observation shows: the model's head or its experts, then its calibration. */
#ifndef MX_PIPELINE_RECOGNIZER_H
#define MX_PIPELINE_RECOGNIZER_H

#include "model/model.h"
#include "pipeline/observation.h"

typedef struct {
    int label;      /* index of the likeliest class */
    bool uncertain; /* it is unlikely to be an expression, or no class stands out */
    float probabilities[MX_MAX_CLASSES];     /* given that it is an expression */
    float action_units[MX_MAX_ACTION_UNITS]; /* probabilities, in the model's order */
    float nature[MX_NATURE_COUNT];           /* 1, 0, 0 from a model that did not learn it */
    float features[MX_FEATURE_COUNT];        /* all 0 without a network */
    /* CBAM's spatial weights over the crop, row by row, from 0 to 1: the flow stream's if the model
     * has one. All 1 without CBAM. */
    float attention[MX_ATTENTION_SIDE * MX_ATTENTION_SIDE];
} mx_recognition;

/* Holds one thread's memory. The model must outlive it. */
typedef struct mx_recognizer mx_recognizer;

bool mx_recognizer_open(const mx_model *model, mx_simd simd, mx_recognizer **recognizer,
                        mx_error *error);
void mx_recognizer_close(mx_recognizer *recognizer);
/* For a model without backbones. */
void mx_recognize(mx_recognizer *recognizer, const mx_observation *observation,
                  mx_recognition *recognition);
/* For a model with backbones: `features` are their outputs, one after another. */
void mx_recognize_features(mx_recognizer *recognizer, const float *features,
                           mx_recognition *recognition);

/* The steps of mx_recognize, for training, which fits the later ones on the earlier ones. */

enum { MX_MAX_LOGITS = MX_MAX_CLASSES + MX_MAX_ACTION_UNITS + MX_NATURE_COUNT };

typedef struct {
    float features[MX_FEATURE_COUNT];
    float logits[MX_MAX_LOGITS];
    float attention[MX_ATTENTION_SIDE * MX_ATTENTION_SIDE];
} mx_network_reading;

/* One run of the network, and its share of a reading. */
typedef struct {
    bool with_appearance, mirrored;
    float share;
} mx_pass;

enum { MX_MOST_PASSES = 4 };

/* Lists those that a reading adds up, with the mirrored ones last, and returns their number. */
int mx_recognizer_passes(const mx_recognizer *recognizer, bool has_appearance,
                         mx_pass passes[MX_MOST_PASSES]);
void mx_recognizer_read(mx_recognizer *recognizer, const mx_observation *observation,
                        mx_network_reading *reading);
/* The classes' scores from the head of an IDSSCNN model, before calibration. */
void mx_recognizer_score(mx_recognizer *recognizer, const mx_network_reading *reading,
                         float *scores);

#endif
