/* The stages of mx_fit. Each fills its part of a model whose earlier parts are filled. */
#ifndef MX_TRAIN_STAGES_H
#define MX_TRAIN_STAGES_H

#include "train/device.h"
#include "train/examples.h"
#include "train/recipe.h"

typedef struct {
    mx_examples examples;
    const mx_recipe *recipe;
    const mx_parallel *parallel;
    const char *checkpoint; /* a file, or NULL */
    bool quiet;
    const mx_device *device; /* NULL for the CPU */
} mx_stage;

typedef struct {
    const mx_stage *stage;
    mx_model *model;
} mx_network_task;

/* Needs `outputs`, and leaves each graph with its weights as the file stores them. It trains as
 * many at once as the device takes. `means` gives the device, the threads and the recipe's batch
 * size, seed and kind of update, which all must share. Sets `culprit` if a failure is one task's.
 */
bool mx_fit_networks(const mx_network_task *tasks, int count, const mx_stage *means, int *culprit,
                     mx_error *error);
/* Fits the recipe's head on the network's features. */
bool mx_fit_head(const mx_stage *stage, mx_model *model, mx_error *error);
/* The stage's examples are those that the other two did not see. */
bool mx_fit_calibration(const mx_stage *stage, mx_model *model, mx_error *error);
/* In place of the head and the calibration, for all methods but IDSSCNN. It tests their SVMs in
 * folds of its own, by subject, and then fits them on all the examples. */
bool mx_fit_svms(const mx_stage *stage, mx_model *model, mx_error *error);

/* ---- Shared by the stages ---- */

/* Each use of randomness has its own streams of the seed. */
typedef enum {
    MX_DRAW_ORDER,
    MX_DRAW_NETWORK,
    MX_DRAW_HEAD,
    MX_DRAW_CALIBRATION,
    MX_DRAW_SEARCH
} mx_draw;

/* For mx_progress_start. */
static inline const char *mx_stage_title(const mx_stage *stage, const char *title) {
    return stage->quiet ? NULL : title;
}
mx_random mx_stage_random(const mx_stage *stage, mx_draw use, int64_t index);
/* The recipe's, less what makes no sense for its streams. */
mx_augmentation mx_stage_augmentation(const mx_stage *stage);
/* For each class, a weight that makes all count alike if the recipe balances them. */
void mx_class_weights(const mx_stage *stage, const mx_outputs *outputs, float *weights);

/* Augmented views of examples, as the model reads them. */
typedef struct {
    const char *title; /* for the progress bar */
    mx_draw use;
    int count;
    const int *examples; /* of each view; NULL for one view of each example */
    void *context;
    mx_reading_taker *take;
} mx_view_list;

bool mx_read_views(const mx_stage *stage, const mx_model *model, const mx_view_list *views,
                   mx_error *error);

#endif
