/* Clips and networks to try a card with, and its steps beside the CPU's. For the tests on the
 * emulation, and for probe.c on a real card. */
#ifndef MX_TESTS_GPU_TRIALS_H
#define MX_TESTS_GPU_TRIALS_H

#include "base/memory.h"
#include "base/scalar.h"
#include "cuda/card.h"
#include "train/recipe.h"

#include <math.h>
#include <stdio.h>

enum { TRIAL_CLASSES = 3 };

/* A patch moves at the brows, the mouth or the nose, beside a stray one; and the picture is noise
 * over a slope. */
static inline void draw_trial_clip(int number, int label, mx_observation *clip) {
    static const mx_point places[TRIAL_CLASSES] = {{56, 25}, {56, 85}, {56, 55}};
    mx_random random = mx_random_stream(11, (uint64_t)number);
    const mx_point stray = {mx_random_uniform(&random, 0, 112), 56 + 30 * sinf((float)number)};
    const float size = mx_random_uniform(&random, 0.5F, 2);
    clip->has_appearance = true;
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        const int column = i % MX_CROP_SIDE, row = i / MX_CROP_SIDE;
        const float x = (float)column - places[label].x, y = (float)row - places[label].y;
        const float stray_x = (float)column - stray.x, stray_y = (float)row - stray.y;
        clip->flow[0][i] = size / (2 + (stray_x * stray_x + stray_y * stray_y) / 50) +
                           mx_random_uniform(&random, -0.05F, 0.05F);
        clip->flow[1][i] = (label == 1 ? size : -size) / (1 + (x * x / 4 + y * y) / 100);
        for (int colour = 0; colour < 3; colour++)
            clip->appearance[colour][i] =
                (uint8_t)(column + row * colour / 3 + mx_random_below(&random, 64));
    }
}

/* Subjects take the clips in runs. Free them with mx_examples_free. */
static inline bool make_trial_clips(int count, int subjects, mx_examples *examples,
                                    mx_error *error) {
    static const char *const labels[TRIAL_CLASSES] = {"brows", "mouth", "nose"};
    static const mx_action_units unknown;
    static mx_observation clip;
    *examples = (mx_examples){mx_allocate((size_t)count, sizeof(mx_example), error), 0};
    for (; examples->items && examples->count < count; examples->count++) {
        const int i = examples->count;
        mx_example *example = &examples->items[i];
        *example = (mx_example){.label = labels[i % TRIAL_CLASSES],
                                .units = &unknown,
                                .observation = mx_allocate(1, sizeof(mx_packed), error)};
        if (!example->observation) return false;
        snprintf(example->subject.text, MX_NAME_SIZE, "%d", i * subjects / count);
        draw_trial_clip(i, i % TRIAL_CLASSES, &clip);
        mx_pack(&clip, example->observation);
    }
    return examples->items != NULL;
}

/* ---- A small network with every layer, at awkward sizes ---- */

typedef struct {
    mx_graph *graph;
    bool relu, ok;
    mx_error *error;
} trial_builder;

static inline int add_trial_node(trial_builder *build, mx_node node) {
    build->ok = build->ok && mx_graph_add(build->graph, &node, build->error);
    return build->graph->node_count - 1;
}

static inline int trial_layer(trial_builder *build, mx_op op, int a, int b) {
    return add_trial_node(build, (mx_node){.op = op, .inputs = {a, b}, .drop_percent = 20});
}

static inline int trial_convolution(trial_builder *build, int a, int channels, mx_window window) {
    return add_trial_node(build, (mx_node){.op = MX_OP_CONVOLUTION,
                                           .inputs = {a},
                                           .shape.channels = channels,
                                           .window = window,
                                           .relu = build->relu});
}

static inline int trial_dense(trial_builder *build, int a, int channels, bool relu) {
    return add_trial_node(build, (mx_node){.op = MX_OP_DENSE,
                                           .inputs = {a},
                                           .shape.channels = channels,
                                           .relu = relu,
                                           .is_output = true});
}

static inline int trial_attention(trial_builder *build, int a, int channels) {
    const mx_window point = {1, 1, 1, 1, 0, 0, 0, 0};
    const int pooled = trial_layer(build, MX_OP_POOL_PIXELS, a, 0);
    int scores =
        trial_convolution(build, trial_convolution(build, pooled, 5, point), channels, point);
    scores = trial_layer(build, MX_OP_SUM_PIXELS, scores, 0);
    a = trial_layer(build, MX_OP_SCALE, a, trial_layer(build, MX_OP_SIGMOID, scores, 0));
    scores = trial_convolution(build, trial_layer(build, MX_OP_POOL_CHANNELS, a, 0), 1,
                               (mx_window){5, 3, 1, 1, 2, 1, 2, 1});
    return trial_layer(build, MX_OP_SCALE, a, trial_layer(build, MX_OP_SIGMOID, scores, 0));
}

static inline void draw_trial_weights(mx_graph *graph, uint64_t seed) {
    mx_random random = mx_random_stream(seed, 0);
    for (mx_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        if (node->kernel.count == 0) continue;
        const float bound = sqrtf(4 * (float)node->shape.channels / (float)node->kernel.count);
        for (int i = 0; i < node->kernel.count; i++)
            mx_weights_set(&node->kernel, i, mx_random_uniform(&random, -bound, bound));
        for (int i = 0; i < node->bias.count; i++)
            mx_weights_set(&node->bias, i, mx_random_uniform(&random, 0, 0.2F));
    }
}

/* A model can have it as its graph. Without ReLUs, rounding has less to turn. */
static inline bool build_odd_network(uint64_t seed, bool relu, int logits, mx_graph *graph,
                                     mx_error *error) {
    *graph = (mx_graph){0};
    trial_builder build = {graph, relu, true, error};
    for (int stream = 0; stream < MX_STREAM_COUNT; stream++)
        add_trial_node(&build, (mx_node){.op = MX_OP_INPUT, .shape = {112, 112, 3}});
    /* 9 x 10 pixels, then 5 x 5. */
    int looks = trial_convolution(&build, 0, 35, (mx_window){4, 2, 13, 2, 1, 2, 0, 2});
    looks = trial_convolution(&build, looks, 11, (mx_window){3, 2, 2, 1, 1, 0, 1, 0});
    looks = trial_attention(&build, looks, 11);
    looks = trial_convolution(&build, looks, 8, (mx_window){2, 2, 2, 3, 0, 1, 2, 0});
    /* 23 x 23 pixels, so that five samples make two slices; then 12 x 12. */
    int moves = trial_convolution(&build, 1, 9, (mx_window){3, 3, 5, 1, 1, 1, 1, 1});
    const int near = trial_convolution(&build, moves, 8, (mx_window){3, 3, 2, 1, 1, 1, 1, 1});
    const int wide = trial_convolution(&build, moves, 8, (mx_window){3, 3, 2, 2, 2, 2, 2, 2});
    moves = trial_layer(&build, MX_OP_MEAN_MAX, near, wide);
    moves = trial_convolution(&build, moves, 8, (mx_window){5, 5, 2, 2, 0, 0, 0, 0});

    int joined = trial_layer(&build, MX_OP_CONCAT, looks, moves);
    joined =
        trial_dense(&build, trial_layer(&build, MX_OP_DROPOUT, joined, 0), MX_FEATURE_COUNT, relu);
    trial_dense(&build, trial_layer(&build, MX_OP_DROPOUT, joined, 0), logits, false);
    draw_trial_weights(graph, seed);
    return build.ok;
}

/* ---- Steps ---- */

enum { MOST_TRIAL_FOLDS = 4, MOST_TRIAL_BATCH = 32, MOST_TRIAL_STEPS = 3 };

typedef struct {
    mx_examples clips;
    int folds, steps;
    const mx_graph *starts;                         /* for each fold */
    int counts[MOST_TRIAL_STEPS][MOST_TRIAL_FOLDS]; /* of each step's lessons */
    mx_training_course course;
    mx_update update;
    bool freeze;
    mx_trained kept;
} trial;

typedef struct {
    mx_graph graphs[MOST_TRIAL_FOLDS]; /* with what the trial keeps */
    double losses[MOST_TRIAL_FOLDS];
} trial_result;

static inline mx_step trial_step(const trial *plan, int step, int fold, mx_lesson *lessons) {
    const int count = plan->counts[step][fold];
    for (int i = 0; i < count; i++) {
        const int number = 100 * step + 41 * fold + i, clip = number % plan->clips.count;
        lessons[i] = (mx_lesson){
            {plan->clips.items[clip].observation, mx_random_stream(5, (uint64_t)number)},
            {clip % TRIAL_CLASSES, number % 3, {(uint8_t)(number % 3), (uint8_t)(number % 2)}}};
    }
    mx_update update = plan->update;
    update.rate *= (float)(1 + fold);
    return (mx_step){count, lessons, update};
}

/* Trains from fold `first` on, as many as the device takes, and moves `first` past them. */
static inline bool run_trial_cohort(const mx_device *device, const trial *plan, int *first,
                                    trial_result *result, mx_error *error) {
    mx_graph *graphs[MOST_TRIAL_FOLDS];
    mx_training_course courses[MOST_TRIAL_FOLDS];
    const mx_parallel alone = {0};
    mx_cohort_settings settings = {plan->folds - *first, graphs, courses, 1, 3,
                                   plan->freeze,         &alone};
    for (int fold = *first; fold < plan->folds; fold++) {
        graphs[fold - *first] = &result->graphs[fold];
        courses[fold - *first] = plan->course;
        courses[fold - *first].objective.class_weights[0] += (float)fold;
        for (int step = 0; step < plan->steps; step++)
            settings.max_batch = mx_max_int(settings.max_batch, plan->counts[step][fold]);
    }
    mx_cohort *cohort;
    bool ok = device->open(device->state, &settings, &cohort, error);
    for (int step = 0; ok && step < plan->steps; step++) {
        mx_lesson lessons[MOST_TRIAL_FOLDS][MOST_TRIAL_BATCH];
        mx_step steps[MOST_TRIAL_FOLDS];
        int all = 0;
        for (int i = 0; i < cohort->count; i++) {
            steps[i] = trial_step(plan, step, *first + i, lessons[i]);
            all += steps[i].count;
        }
        ok = all == 0 || device->step(cohort, steps, error);
    }
    ok = ok && device->take_losses(cohort, result->losses + *first, error) &&
         device->export_graphs(cohort, plan->kept, error);
    if (ok) *first += cohort->count;
    device->close(cohort);
    return ok;
}

/* Free the result even if this fails. */
static inline bool run_trial(const mx_device *device, const trial *plan, trial_result *result,
                             mx_error *error) {
    *result = (trial_result){0};
    bool ok = true;
    for (int fold = 0; ok && fold < plan->folds; fold++)
        ok = mx_graph_copy(&plan->starts[fold], MX_WEIGHTS_F32, &result->graphs[fold], error);
    for (int first = 0; ok && first < plan->folds;)
        ok = run_trial_cohort(device, plan, &first, result, error);
    return ok;
}

static inline void free_trial_result(trial_result *result) {
    for (int fold = 0; fold < MOST_TRIAL_FOLDS; fold++) mx_graph_free(&result->graphs[fold]);
}

static inline double worse(double a, double b) { return b > a || isnan(b) ? b : a; }

/* `origin` is taken from both first, unless it is NULL. */
static inline double weights_error(const mx_weights *ours, const mx_weights *theirs,
                                   const mx_weights *origin, double least_size) {
    double difference = 0, size = 0;
    for (int i = 0; i < ours->count; i++) {
        const double expected = mx_weights_get(theirs, i), off = mx_weights_get(ours, i) - expected;
        const double from_origin = expected - (origin ? mx_weights_get(origin, i) : 0);
        difference += off * off;
        size += from_origin * from_origin;
    }
    return difference == 0 ? 0 : sqrt(difference) / fmax(sqrt(size), least_size);
}

/* The largest relative error of any kernel or bias. A bias is a sum that may cancel, so it counts
 * as a tenth of its kernel's size at least. */
static inline double graph_error(const mx_graph *ours, const mx_graph *theirs,
                                 const mx_graph *origin) {
    double worst = 0;
    for (int i = 0; i < ours->node_count; i++) {
        const mx_node *a = &ours->nodes[i], *b = &theirs->nodes[i];
        const mx_node *from = origin ? &origin->nodes[i] : NULL;
        double size = 0;
        for (int k = 0; k < b->kernel.count; k++)
            size = hypot(size, mx_weights_get(&b->kernel, k) -
                                   (from ? mx_weights_get(&from->kernel, k) : 0));
        worst = worse(worst, weights_error(&a->kernel, &b->kernel, from ? &from->kernel : NULL, 0));
        worst =
            worse(worst, weights_error(&a->bias, &b->bias, from ? &from->bias : NULL, size / 10));
    }
    return worst;
}

/* Three classes, two action units and the natures, with the default recipe's augmentation. */
enum { TRIAL_LOGITS = TRIAL_CLASSES + 2 + MX_NATURE_COUNT };

static inline trial usual_trial(mx_examples clips, const mx_graph *starts) {
    const mx_recipe recipe = mx_default_recipe();
    return (trial){
        .clips = clips,
        .folds = 1,
        .steps = 1,
        .starts = starts,
        .course = {{TRIAL_CLASSES, 2, MX_NATURE_COUNT, {0.5F, 2, 1}, 0.05F}, recipe.augmentation},
        .update = recipe.update,
        .kept = MX_TRAINED_GRADIENT};
}

/* ---- Readings ---- */

enum { MOST_TRIAL_VIEWS = 300 };

typedef struct {
    mx_examples clips;
    mx_network_reading readings[MOST_TRIAL_VIEWS];
} trial_readings;

static inline mx_view give_trial_view(void *context, int index) {
    const mx_examples clips = ((const trial_readings *)context)->clips;
    return (mx_view){clips.items[index % clips.count].observation,
                     mx_random_stream(9, (uint64_t)index)};
}

static inline void keep_trial_reading(void *context, int index, mx_recognizer *recognizer,
                                      const mx_network_reading *reading) {
    (void)recognizer;
    ((trial_readings *)context)->readings[index] = *reading;
}

/* The largest relative error of the features or the logits of any augmented view. */
static inline bool try_readings(const mx_device *card, const mx_model *model, mx_examples clips,
                                int views, double *worst, mx_error *error) {
    static trial_readings ours, theirs;
    ours.clips = theirs.clips = clips;
    const mx_parallel alone = {0};
    mx_reading_order order = {model,
                              mx_default_recipe().augmentation,
                              &alone,
                              views,
                              &ours,
                              give_trial_view,
                              keep_trial_reading};
    if (!card->read(card->state, &order, error)) return false;
    order.context = &theirs;
    if (!mx_cpu.read(NULL, &order, error)) return false;
    *worst = 0;
    for (int i = 0; i < views; i++) {
        const mx_network_reading *a = &ours.readings[i], *b = &theirs.readings[i];
        const mx_weights lists[] = {{MX_WEIGHTS_F32, MX_FEATURE_COUNT, a->features},
                                    {MX_WEIGHTS_F32, MX_FEATURE_COUNT, b->features},
                                    {MX_WEIGHTS_F32, MX_MAX_LOGITS, a->logits},
                                    {MX_WEIGHTS_F32, MX_MAX_LOGITS, b->logits}};
        *worst = worse(*worst, worse(weights_error(&lists[0], &lists[1], NULL, 0),
                                     weights_error(&lists[2], &lists[3], NULL, 1)));
    }
    return true;
}

#endif
