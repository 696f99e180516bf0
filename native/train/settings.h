/* Settings as text: to show beside a result, and to tell whether two runs are the same. */
#ifndef MX_TRAIN_SETTINGS_H
#define MX_TRAIN_SETTINGS_H

#include "train/recipe.h"

enum { MX_MAX_LISTED_SETTINGS = 40, MX_SETTING_SIZE = 64 };

typedef struct {
    struct {
        const char *name;
        char value[MX_SETTING_SIZE];
    } items[MX_MAX_LISTED_SETTINGS];
    int count;
} mx_setting_list;

/* The name must outlive the list. */
MX_PRINTF(3) void mx_list_setting(mx_setting_list *list, const char *name, const char *format, ...);
/* These are listed only where a recipe uses them, so that older checkpoints are still found. */
#define MX_OCCASIONAL_SETTINGS "pso", "flow", "apex"
/* Adds all that the recipe's method makes use of. */
void mx_list_recipe(const mx_recipe *recipe, mx_setting_list *list);

#endif
