/* A model: all that decides a result, and the file that holds it (docs/formats.md). */
#ifndef MX_MODEL_MODEL_H
#define MX_MODEL_MODEL_H

#include "pipeline/observation.h"

/* What kind of movement a clip holds. */
typedef enum {
    MX_NATURE_EXPRESSION, /* one of the model's classes */
    MX_NATURE_UNCLASSED,  /* a facial movement in no class, such as chewing */
    MX_NATURE_NONE,       /* stillness, blinks, gaze, head motion, light, speech */
    MX_NATURE_COUNT,
} mx_nature;

mx_preprocessing mx_model_preprocessing(const mx_model *model);

#endif
