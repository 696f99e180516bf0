#include "train/svm_table.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "clips/labels.h"
#include "pipeline/flow_grid.h"

#include <math.h>
#include <string.h>

/* Returns the size of the largest class among the members from `first` to before `end`. */
static int count_classes(mx_examples examples, const mx_outputs *outputs, const mx_member *first,
                         const mx_member *end, int *sizes) {
    int largest = 0;
    memset(sizes, 0, (size_t)outputs->class_count * sizeof *sizes);
    for (const mx_member *member = first; member < end; member++) {
        const int label = mx_find_class(outputs, examples.items[member->item].label);
        if (label >= 0) largest = mx_max_int(largest, ++sizes[label]);
    }
    return largest;
}

/* How many turned copies each class gets. A gap that one subject could close is left to the class
 * weights. Turned copies draw strange clips to their class, so filling the very gap that a test
 * subject left would give that subject's label away. */
static bool count_missing(mx_examples examples, const mx_outputs *outputs, int *missing,
                          mx_error *error) {
    mx_groups subjects = {0};
    if (!mx_group_by_subject(examples, &subjects, error)) return false;
    const mx_member *members = subjects.members;
    int sizes[MX_MAX_CLASSES], most_of_one = 0;
    for (int i = 0; i < subjects.count; i++)
        most_of_one =
            mx_max_int(most_of_one, count_classes(examples, outputs, members + subjects.starts[i],
                                                  members + subjects.starts[i + 1], sizes));
    const int largest = count_classes(examples, outputs, members, members + examples.count, sizes);
    for (int label = 0; label < outputs->class_count; label++)
        missing[label] = largest - sizes[label] > most_of_one ? largest - sizes[label] : 0;
    mx_groups_free(&subjects);
    return true;
}

/* Each place goes to the class that has the fewest, or else the least share of its clips. */
static void share_places(const int *counts, bool alike, int *places) {
    for (int place = 0; place < MX_MAX_SVM_CLIPS; place++) {
        int neediest = -1;
        double least = INFINITY;
        for (int label = 0; label < MX_MAX_CLASSES; label++) {
            if (places[label] == counts[label]) continue;
            const double has = (double)places[label] / (alike ? 1 : counts[label]);
            if (has < least) neediest = label;
            least = fmin(least, has);
        }
        if (neediest < 0) return;
        places[neediest]++;
    }
}

/* Selection sampling (Knuth's algorithm S), within each class. */
int mx_mark_svm_clips(const mx_stage *stage, const mx_outputs *outputs, bool *chosen) {
    int counts[MX_MAX_CLASSES] = {0}, places[MX_MAX_CLASSES] = {0}, left_out = 0;
    for (int i = 0; i < stage->examples.count; i++) {
        const int label = mx_find_class(outputs, stage->examples.items[i].label);
        if (label >= 0) counts[label]++;
    }
    share_places(counts, stage->recipe->balances_classes, places);
    mx_random random = mx_stage_random(stage, MX_DRAW_HEAD, 0);
    for (int i = 0; i < stage->examples.count; i++) {
        const int label = mx_find_class(outputs, stage->examples.items[i].label);
        chosen[i] = label >= 0 && mx_random_below(&random, counts[label]--) < places[label];
        if (chosen[i]) places[label]--;
        left_out += label >= 0 && !chosen[i];
    }
    return left_out;
}

bool mx_choose_svm_clips(const mx_stage *stage, const mx_outputs *outputs, mx_examples *clips,
                         mx_error *error) {
    const int count = stage->examples.count;
    bool *chosen = mx_allocate((size_t)count, sizeof *chosen, error);
    if (!chosen) return false;
    const size_t most = (size_t)mx_min_int(count, MX_MAX_SVM_CLIPS);
    *clips = (mx_examples){mx_allocate(most, sizeof(mx_example), error), 0};
    mx_mark_svm_clips(stage, outputs, chosen);
    for (int i = 0; clips->items && i < count; i++)
        if (chosen[i]) clips->items[clips->count++] = stage->examples.items[i];
    mx_free(chosen);
    return clips->items != NULL;
}

bool mx_list_small_classes(mx_examples examples, mx_outputs *small, mx_error *error) {
    mx_outputs outputs;
    int missing[MX_MAX_CLASSES];
    if (!mx_examples_outputs(examples, &outputs, error) ||
        !count_missing(examples, &outputs, missing, error))
        return false;
    for (int label = 0; label < outputs.class_count; label++)
        if (missing[label] > 0 && !mx_add_class(small, outputs.classes[label].text, error))
            return false;
    return true;
}

typedef struct {
    mx_examples clips;
    bool mirrors;
    mx_feature_table *table;
    mx_observation *observations; /* for each worker */
} grid_job;

static void fill_grid(void *context, int clip, int worker) {
    const grid_job *job = context;
    float *grid = mx_features_row(job->table, job->mirrors ? 2 * clip : clip);
    mx_unpack(job->clips.items[clip].observation, &job->observations[worker]);
    mx_flow_grid(&job->observations[worker], grid);
    if (job->mirrors) mx_mirror_flow_grid(grid, grid + MX_FLOW_GRID_FLOATS);
}

static bool add_grids(const mx_stage *stage, const mx_outputs *outputs, bool mirrors,
                      mx_feature_table *table, mx_error *error) {
    const size_t workers = (size_t)mx_parallel_workers(stage->parallel);
    grid_job job = {stage->examples, mirrors, table,
                    mx_allocate(workers, sizeof(mx_observation), error)};
    if (!job.observations) return false;
    for (int i = 0; i < job.clips.count; i++) {
        const int label = mx_find_class(outputs, job.clips.items[i].label);
        mx_features_add(table, i, label, false);
        if (mirrors) mx_features_add(table, i, label, true);
    }
    mx_parallel_for(stage->parallel, fill_grid, &job, job.clips.count);
    mx_free(job.observations);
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
    int missing[MX_MAX_CLASSES];
    if (!count_missing(clips, outputs, missing, error)) return false;
    int *order = mx_allocate((size_t)count, sizeof *order, error);
    if (!order) return false;
    for (int i = 0; i < count; i++) order[i] = i;
    mx_random random = mx_stage_random(stage, MX_DRAW_HEAD, 1);
    mx_random_shuffle(&random, order, count);
    for (int i = 0; i < count && table->count < most_rows; i++) {
        const int clip = order[i] / MX_TURNED_VIEWS;
        const mx_image_view view = (mx_image_view)(MX_VIEW_TURNED + order[i] % MX_TURNED_VIEWS);
        if (clips.items[clip].views[view] &&
            missing[mx_find_class(outputs, clips.items[clip].label)]-- > 0)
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
               add_grids(stage, outputs, kind.with_copies, table, error);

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
