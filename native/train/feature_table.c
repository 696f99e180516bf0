#include "train/feature_table.h"

#include "base/memory.h"

bool mx_features_allocate(mx_feature_table *table, int most, int width, mx_error *error) {
    *table = (mx_feature_table){
        .width = width,
        .values = mx_allocate((size_t)most, (size_t)width * sizeof(float), error),
        .clips = mx_allocate((size_t)most, sizeof(int), error),
        .labels = mx_allocate((size_t)most, sizeof(int), error),
        .is_copy = mx_allocate((size_t)most, sizeof(bool), error),
    };
    return table->values && table->clips && table->labels && table->is_copy;
}

void mx_features_free(mx_feature_table *table) {
    void *owned[] = {table->values, table->clips, table->labels, table->is_copy};
    for (int i = 0; i < MX_COUNT(owned); i++) mx_free(owned[i]);
    *table = (mx_feature_table){0};
}

float *mx_features_add(mx_feature_table *table, int clip, int label, bool is_copy) {
    table->clips[table->count] = clip;
    table->labels[table->count] = label;
    table->is_copy[table->count] = is_copy;
    return mx_features_row(table, table->count++);
}

void mx_features_select(mx_feature_table *table, const mx_selection *selection) {
    const int width = mx_selected_count(selection, table->width);
    for (ptrdiff_t row = 0; row < table->count; row++)
        mx_select(selection, mx_features_row(table, row), table->values + row * width);
    table->width = width;
}
