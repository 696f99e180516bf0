/* From labelled clips to a finished model. It sees no clip but those that it is handed, so whoever
 * keeps test clips out of `examples` has kept them out of every step. */
#ifndef MX_TRAIN_FIT_H
#define MX_TRAIN_FIT_H

#include "train/examples.h"
#include "train/recipe.h"

/* Sets some subjects aside, fits the network and then the head on the others, and calibrates on
 * those set aside. The same recipe gives the same model with any number of threads. */
bool mx_fit(mx_examples examples, const mx_recipe *recipe, const mx_parallel *parallel,
            mx_model **model, mx_error *error);

#endif
