/* The options that `train` and `crossval` share. A command's table includes recipe_options.def,
 * and numbers its own options from MX_RECIPE_OPTION_COUNT. */
#ifndef MX_JOB_RECIPE_OPTIONS_H
#define MX_JOB_RECIPE_OPTIONS_H

#include "cli/command.h"
#include "train/recipe.h"

enum {
    MX_RECIPE_METHOD,
    MX_RECIPE_FROM,
    MX_RECIPE_FREEZE,
    MX_RECIPE_NAME,
    MX_RECIPE_EPOCHS,
    MX_RECIPE_RATE,
    MX_RECIPE_STREAMS,
    MX_RECIPE_NO_CBAM,
    MX_RECIPE_HEAD,
    MX_RECIPE_KERNEL,
    MX_RECIPE_COST,
    MX_RECIPE_BACKBONES,
    MX_RECIPE_PSO,
    MX_RECIPE_NO_PSO,
    MX_RECIPE_PARTICLES,
    MX_RECIPE_ITERATIONS,
    MX_RECIPE_FLOW,
    MX_RECIPE_APEX,
    MX_RECIPE_APPEARANCE_WEIGHT,
    MX_RECIPE_DROP_APPEARANCE,
    MX_RECIPE_COARSE,
    MX_RECIPE_NOISE,
    MX_RECIPE_BALANCE,
    MX_RECIPE_NO_BALANCE,
    MX_RECIPE_LABEL_DOUBT,
    MX_RECIPE_DEVICE,
    MX_RECIPE_CACHE,
    MX_RECIPE_CHECKPOINT,
    MX_RECIPE_OPTION_COUNT,
};

/* Refuses options that contradict each other, would do nothing, or need a missing library. */
bool mx_check_recipe_options(const mx_value *values, mx_error *error);
bool mx_asks_for_cuda(const mx_value *values);
/* For mx_model_load; NULL if there is none. */
const char *mx_starting_model(const mx_value *values);
mx_recipe mx_read_recipe_options(const mx_arguments *arguments, const mx_model *start);

#endif
