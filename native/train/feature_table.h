/* The rows that a classifier is fitted on: features of clips, and of altered copies of them. */
#ifndef MX_TRAIN_FEATURE_TABLE_H
#define MX_TRAIN_FEATURE_TABLE_H

#include "train/stages.h"

typedef struct {
    int count, width;
    float *values;
    int *clips, *labels; /* the first index the stage's examples */
    bool *is_copy;       /* a copy is learned from, and never tested */
} mx_feature_table;

/* With room for `most` rows, and none in it. Free it even if this fails. */
bool mx_features_allocate(mx_feature_table *table, int most, int width, mx_error *error);
void mx_features_free(mx_feature_table *table);

static inline float *mx_features_row(const mx_feature_table *table, ptrdiff_t row) {
    return table->values + row * table->width;
}
static inline mx_rows mx_features_rows(const mx_feature_table *table) {
    return (mx_rows){table->values, table->count, table->width};
}
/* Returns the new row, for the caller to fill. */
float *mx_features_add(mx_feature_table *table, int clip, int label, bool is_copy);
/* Puts every row through the selection. */
void mx_features_select(mx_feature_table *table, const mx_selection *selection);

/* Scales the table's features, keeps those that the recipe's search chooses if it has one, and
 * records both in `selection`. */
bool mx_fit_selection(const mx_stage *stage, const mx_outputs *outputs, mx_feature_table *table,
                      mx_selection *selection, mx_error *error);

#endif
