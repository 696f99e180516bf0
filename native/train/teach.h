/* New classes for a trained model, from the features that its network gave for a few examples. It
 * needs no clips, files or threads, so it also runs in wasm (wasm/train/). */
#ifndef MX_TRAIN_TEACH_H
#define MX_TRAIN_TEACH_H

#include "model/model.h"

enum { MX_MAX_LESSON = 10000 };

typedef struct {
    const float *features; /* MX_FEATURE_COUNT for each example */
    const char *const *labels;
    int count;
} mx_taught_examples;

/* Gives the model trees that tell the lesson's labels apart, and calibrates them. All else stays,
 * so it finds the same events, with the same action units. After a failure, only close the model.
 */
bool mx_teach(mx_model *model, mx_taught_examples lesson, mx_error *error);

#endif
