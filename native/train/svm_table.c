#include "train/svm_table.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "pipeline/flow_grid.h"
#include "train/labels.h"

#include <string.h>

/* It leaves room for a copy of each. */
enum { MOST_CLIPS = MX_MAX_SVM_ROWS / 2 };

bool mx_choose_svm_clips(const mx_stage *stage, const mx_outputs *outputs, mx_examples *clips,
                         mx_error *error) {
    const size_t most = (size_t)mx_min_int(stage->examples.count, MOST_CLIPS);
    *clips = (mx_examples){mx_allocate(most, sizeof(mx_example), error), 0};
    if (!clips->items) return false;
    mx_random random = mx_stage_random(stage, MX_DRAW_HEAD, 0);
    for (int i = 0, seen = 0; i < stage->examples.count; i++) {
        if (mx_find_class(outputs, stage->examples.items[i].label) < 0) continue;
        /* Reservoir sampling. */
        int at = ++seen <= MOST_CLIPS ? clips->count++ : mx_random_below(&random, seen);
        if (at < MOST_CLIPS) clips->items[at] = stage->examples.items[i];
    }
    return true;
}

/* Returns the size of the largest. */
static int count_classes(mx_examples examples, const mx_outputs *outputs, int *counts) {
    int largest = 0;
    for (int i = 0; i < examples.count; i++) {
        const int label = mx_find_class(outputs, examples.items[i].label);
        if (label >= 0) largest = mx_max_int(largest, ++counts[label]);
    }
    return largest;
}

bool mx_list_small_classes(mx_examples examples, mx_outputs *small, mx_error *error) {
    mx_outputs outputs;
    if (!mx_examples_outputs(examples, &outputs, error)) return false;
    int counts[MX_MAX_CLASSES] = {0};
    const int largest = count_classes(examples, &outputs, counts);
    for (int label = 0; label < outputs.class_count; label++)
        if (counts[label] < largest && !mx_add_class(small, outputs.classes[label].text, error))
            return false;
    return true;
}

static bool add_grids(mx_examples clips, const mx_outputs *outputs, bool mirrors,
                      mx_feature_table *table, mx_error *error) {
    mx_observation *observation = mx_allocate(1, sizeof *observation, error);
    if (!observation) return false;
    for (int i = 0; i < clips.count; i++) {
        const int label = mx_find_class(outputs, clips.items[i].label);
        float *grid = mx_features_add(table, i, label, false);
        mx_unpack(clips.items[i].observation, observation);
        mx_flow_grid(observation, grid);
        if (mirrors) mx_mirror_flow_grid(grid, mx_features_add(table, i, label, true));
    }
    mx_free(observation);
    return true;
}

static void add_view(mx_examples clips, const mx_outputs *outputs, int clip, mx_image_view view,
                     mx_feature_table *table) {
    const mx_example *example = &clips.items[clip];
    float *row =
        mx_features_add(table, clip, mx_find_class(outputs, example->label), view != MX_VIEW_PLAIN);
    memcpy(row, example->reading ? example->reading->features : example->views[view],
           (size_t)table->width * sizeof *row);
}

/* Fills each class up to the largest, as far as its clips' three turns reach. A class that is small
 * only in a sample of the clips has no turned views, and stays as it is. */
static bool add_rotations(const mx_stage *stage, const mx_outputs *outputs, int most_rows,
                          mx_feature_table *table, mx_error *error) {
    const mx_examples clips = stage->examples;
    const int count = clips.count * MX_TURNED_VIEWS;
    int *order = mx_allocate((size_t)count, sizeof *order, error);
    if (!order) return false;
    for (int i = 0; i < count; i++) order[i] = i;
    mx_random random = mx_stage_random(stage, MX_DRAW_HEAD, 1);
    mx_random_shuffle(&random, order, count);
    int sizes[MX_MAX_CLASSES] = {0};
    const int largest = count_classes(clips, outputs, sizes);
    for (int i = 0; i < count && table->count < most_rows; i++) {
        const int clip = order[i] / MX_TURNED_VIEWS;
        const mx_image_view view = (mx_image_view)(MX_VIEW_TURNED + order[i] % MX_TURNED_VIEWS);
        if (clips.items[clip].views[view] &&
            sizes[mx_find_class(outputs, clips.items[clip].label)]++ < largest)
            add_view(clips, outputs, clip, view, table);
    }
    mx_free(order);
    return true;
}

bool mx_make_svm_table(const mx_stage *stage, const mx_outputs *outputs, mx_table_kind kind,
                       mx_feature_table *table, mx_error *error) {
    const mx_recipe *recipe = stage->recipe;
    const mx_examples clips = stage->examples;
    if (kind.source == MX_EXPERT_FLOW)
        return mx_features_allocate(table, 2 * clips.count, MX_FLOW_GRID_FLOATS, error) &&
               add_grids(clips, outputs, kind.with_copies, table, error);

    const bool rotates = kind.with_copies && recipe->rotates;
    const bool mirrors = kind.with_copies && mx_recipe_mirrors_images(recipe);
    const int most = rotates ? mx_min_int((1 + MX_TURNED_VIEWS) * clips.count, MX_MAX_SVM_ROWS)
                             : (1 + mirrors) * clips.count;
    const int width =
        recipe->backbones ? mx_backbones_feature_count(recipe->backbones) : MX_FEATURE_COUNT;
    if (!mx_features_allocate(table, most, width, error)) return false;
    for (int i = 0; i < clips.count; i++) {
        add_view(clips, outputs, i, MX_VIEW_PLAIN, table);
        if (mirrors) add_view(clips, outputs, i, MX_VIEW_MIRRORED, table);
    }
    return !rotates || add_rotations(stage, outputs, most, table, error);
}
