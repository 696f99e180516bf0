/* From labelled clips to a finished model. It sees no clip but those that it is handed, so whoever
 * keeps test clips out of `examples` has kept them out of every step. */
#ifndef MX_TRAIN_FIT_H
#define MX_TRAIN_FIT_H

#include "train/examples.h"
#include "train/recipe.h"

/* How a fit is run. None of it changes the model, and all zeros will do. */
typedef struct {
    mx_parallel parallel;
    const char *checkpoints; /* a folder where a killed fit finds how far its network came */
    bool quiet;              /* show no progress */
} mx_fit_means;

/* IDSSCNN sets some subjects aside, fits the network and then the head on the others, and
 * calibrates on those set aside. For the other methods, see mx_fit_experts. */
bool mx_fit(mx_examples examples, const mx_recipe *recipe, const mx_fit_means *means,
            mx_model **model, mx_error *error);
/* What that model will tell. Refuses labels that no model could have. */
bool mx_fit_outputs(mx_examples examples, const mx_recipe *recipe, mx_outputs *outputs,
                    mx_error *error);

#endif
