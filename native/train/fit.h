/* From labelled clips to a finished model. It sees no clip but those that it is handed, so whoever
 * keeps test clips out of `examples` has kept them out of every step. */
#ifndef MX_TRAIN_FIT_H
#define MX_TRAIN_FIT_H

#include "train/device.h"
#include "train/examples.h"
#include "train/recipe.h"

/* How a fit is run. Only the device changes the model, by how it rounds. All zeros will do. */
typedef struct {
    mx_parallel parallel;
    const char *checkpoints; /* a folder where a killed fit finds how far its network came */
    bool quiet;              /* show no progress */
    const mx_device *device; /* NULL for the CPU */
    /* NULL, or how mx_fit stores the model. The checkpoint stays until that has succeeded. */
    bool (*save)(const void *context, mx_model *model, mx_error *error);
    const void *save_context;
} mx_fit_means;

/* IDSSCNN sets some subjects aside, fits the network and then the head on the others, and
 * calibrates on those set aside. For the other methods, see mx_fit_svms. Close `*model` even if
 * this fails. */
bool mx_fit(mx_examples examples, const mx_recipe *recipe, const mx_fit_means *means,
            mx_model **model, mx_error *error);
/* What that model will tell. Refuses labels that no model could have. */
bool mx_fit_outputs(mx_examples examples, const mx_recipe *recipe, mx_outputs *outputs,
                    mx_error *error);

/* The steps of mx_fit, for a device that trains the networks of several fits at once. */
typedef struct mx_fitting mx_fitting;

/* The examples and what `means` points at must outlive it. Close it even if this fails. */
bool mx_fit_open(mx_examples examples, const mx_recipe *recipe, const mx_fit_means *means,
                 mx_fitting **fitting, mx_error *error);
/* For up to MX_MAX_COHORT fits whose recipes differ at most in their streams. Sets `culprit` if a
 * failure is one fit's. */
bool mx_fit_together(mx_fitting *const *fittings, int count, const mx_fit_means *means,
                     int *culprit, mx_error *error);
bool mx_fit_finish(mx_fitting *fitting, mx_model **model, mx_error *error);
/* For when what came of the model is safely stored. */
void mx_fit_drop_checkpoint(const mx_fitting *fitting);
void mx_fit_close(mx_fitting *fitting);

#endif
