/* A recipe as a list of settings. */
#ifndef MX_TRAIN_SETTINGS_H
#define MX_TRAIN_SETTINGS_H

#include "cli/setting_list.h"
#include "train/recipe.h"

/* These are listed only where a recipe uses them, so that older checkpoints are still found. */
#define MX_OCCASIONAL_SETTINGS "pso", "flow", "apex"
/* Adds all that the recipe's method makes use of. */
void mx_list_recipe(const mx_recipe *recipe, mx_setting_list *list);

#endif
