#include "train/stages.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "pipeline/network_input.h"
#include "train/loss.h"

#include <math.h>

static const float WARM_UP_SHARE = 0.05F;                          /* of all steps */
static const float AVERAGED_SHARE = 0.1F;                          /* of the steps so far, about */
static const float PLATEAU_DAMPING = 0.8F, PLATEAU_CHANGE = 1e-4F; /* the paper's */
enum { EPOCH_NOTES = 10 };

/* ---- The graph to start from ---- */

/* The logit of `old` that means what `logit` of `outputs` means, or -1. */
static int matching_logit(const mx_outputs *outputs, int logit, const mx_outputs *old) {
    if (logit < outputs->class_count) return mx_find_class(old, outputs->classes[logit].text);
    int nature = logit - mx_first_nature_logit(outputs);
    if (nature >= 0) return old->has_nature ? mx_first_nature_logit(old) + nature : -1;
    int unit = mx_find_unit(old, outputs->units[logit - mx_first_unit_logit(outputs)]);
    return unit >= 0 ? mx_first_unit_logit(old) + unit : -1;
}

/* The last layer keeps what it knew of the outputs that stay, and starts the others at zero. */
static bool adopt_graph(const mx_model *start, const mx_outputs *outputs, mx_graph *graph,
                        mx_error *error) {
    const mx_node *old = &start->graph.nodes[start->graph.node_count - 1];
    for (int node = 0; node < start->graph.node_count - 1; node++)
        if (!mx_graph_add(graph, &start->graph.nodes[node], error)) return false;
    mx_node layer = {.op = MX_OP_DENSE,
                     .inputs = {old->inputs[0]},
                     .shape.channels = mx_logit_count(outputs),
                     .is_output = true};
    if (!mx_graph_add(graph, &layer, error)) return false;

    mx_node *last = &graph->nodes[graph->node_count - 1];
    int width = old->kernel.count / old->bias.count;
    for (int logit = 0; logit < mx_logit_count(outputs); logit++) {
        int from = matching_logit(outputs, logit, &start->outputs);
        if (from < 0) continue;
        mx_weights_set(&last->bias, logit, mx_weights_get(&old->bias, from));
        for (int i = 0; i < width; i++)
            mx_weights_set(&last->kernel, logit * width + i,
                           mx_weights_get(&old->kernel, from * width + i));
    }
    return true;
}

static bool first_graph(const mx_recipe *recipe, const mx_outputs *outputs, mx_graph *graph,
                        mx_error *error) {
    if (recipe->start) return adopt_graph(recipe->start, outputs, graph, error);
    mx_idsscnn_settings settings = mx_idsscnn_defaults();
    settings.head_width = mx_logit_count(outputs);
    for (int stream = 0; stream < MX_STREAM_COUNT; stream++)
        settings.streams[stream] = recipe->streams[stream];
    settings.attention = recipe->attention;
    settings.drop_percent = recipe->drop_percent;
    settings.seed = recipe->seed;
    return mx_idsscnn_build(&settings, graph, error);
}

/* ---- Epochs ---- */

typedef struct {
    mx_augmenter augmenter;
    mx_input_scratch scratch;
} loader;

typedef struct {
    const mx_stage *stage;
    mx_objective objective;
    mx_augmentation augmentation;
    mx_trainer *trainer;
    loader *loaders; /* for each worker */
    int *order;      /* of the examples in this epoch */
    int epoch, epochs;
    int batch_start; /* in `order` */
    int64_t step, steps;
    float damping; /* for MX_SCHEDULE_PLATEAU */
    mx_progress progress;
} training;

static const mx_example *example_of(const training *run, int sample) {
    return &run->stage->examples.items[run->order[run->batch_start + sample]];
}

static void load_sample(void *context, int sample, int worker, float **inputs) {
    const training *run = context;
    loader *own = &run->loaders[worker];
    int64_t view = (int64_t)run->epoch * run->stage->examples.count + run->batch_start + sample;
    mx_random random = mx_stage_random(run->stage, MX_DRAW_NETWORK, view);
    const mx_observation *seen = mx_augment(&own->augmenter, &run->augmentation,
                                            example_of(run, sample)->observation, &random);
    mx_flow_input(seen, &own->scratch, inputs[MX_STREAM_TEMPORAL]);
    if (seen->has_appearance)
        mx_appearance_input(seen, inputs[MX_STREAM_SPATIAL]);
    else
        inputs[MX_STREAM_SPATIAL] = NULL;
}

static float sample_loss(void *context, int sample, const float *logits, float *gradient) {
    const training *run = context;
    return mx_example_loss(&run->objective, example_of(run, sample), logits, gradient);
}

static mx_update next_update(const training *run) {
    const mx_recipe *recipe = run->stage->recipe;
    mx_update update = recipe->update;
    float done = ((float)run->step + 0.5F) / (float)run->steps;
    if (recipe->schedule == MX_SCHEDULE_COSINE)
        update.rate *= fminf(done / WARM_UP_SHARE, 1) * (1 + cosf((float)MX_PI * done)) / 2;
    else
        update.rate *= run->damping;
    if (recipe->averages_weights)
        update.average_keep = 1 - 1 / (1 + AVERAGED_SHARE * (float)run->step);
    return update;
}

/* Returns the mean loss. */
static float run_epoch(training *run) {
    const int count = run->stage->examples.count, batch_size = run->stage->recipe->batch_size;
    mx_random random = mx_stage_random(run->stage, MX_DRAW_ORDER, run->epoch);
    mx_random_shuffle(&random, run->order, count);
    /* Batches of nearly equal size: a small last one would take a noisy step. */
    const int batches = (count + batch_size - 1) / batch_size;
    double loss = 0;
    for (int64_t i = 0; i < batches; i++, run->step++) {
        run->batch_start = (int)(i * count / batches);
        int size = (int)((i + 1) * count / batches) - run->batch_start;
        mx_batch batch = {.count = size, .context = run, .load = load_sample};
        loss += (double)size * mx_trainer_backpropagate(run->trainer, &batch, sample_loss);
        mx_update update = next_update(run);
        mx_trainer_update(run->trainer, &update);
        mx_progress_add(&run->progress, size);
    }
    return (float)(loss / count);
}

static bool run_epochs(training *run, mx_error *error) {
    const mx_recipe *recipe = run->stage->recipe;
    const int count = run->stage->examples.count;
    for (int i = 0; i < count; i++) run->order[i] = i;
    run->steps = (int64_t)run->epochs * ((count + recipe->batch_size - 1) / recipe->batch_size);
    mx_progress_start(&run->progress, "Training the network", (int64_t)run->epochs * count);
    float loss = 0;
    bool rests = false;
    while (run->epoch < run->epochs && !rests && isfinite(loss)) {
        float before = run->epoch > 0 ? loss : INFINITY;
        loss = run_epoch(run);
        run->epoch++;
        if (loss > before) run->damping *= PLATEAU_DAMPING;
        rests = recipe->schedule == MX_SCHEDULE_PLATEAU && fabsf(loss - before) < PLATEAU_CHANGE;
        if (rests || (run->epochs - run->epoch) % mx_max_int(run->epochs / EPOCH_NOTES, 1) == 0)
            mx_note("Epoch %d of %d: loss %.4f", run->epoch, run->epochs, loss);
    }
    mx_progress_finish(&run->progress);
    return isfinite(loss) ||
           mx_fail(error, MX_ERROR_INPUT, "training diverged in epoch %d; try a lower --rate",
                   run->epoch);
}

static bool open_trainer(training *run, const mx_graph *graph, mx_error *error) {
    const mx_recipe *recipe = run->stage->recipe;
    bool frozen[MX_MAX_NODES] = {0};
    for (int node = 0; node < graph->node_count - 1; node++) frozen[node] = recipe->freeze;
    mx_trainer_settings settings = {.simd = mx_best_simd(),
                                    .parallel = *run->stage->parallel,
                                    .max_batch = recipe->batch_size,
                                    .seed = recipe->seed,
                                    .frozen = frozen};
    return mx_trainer_open(graph, &settings, &run->trainer, error);
}

static bool train_graph(const mx_stage *stage, mx_model *model, mx_graph *graph, mx_error *error) {
    const mx_recipe *recipe = stage->recipe;
    training run = {
        .stage = stage,
        .objective = {.outputs = &model->outputs,
                      .label_smoothing = recipe->label_smoothing,
                      .learns_nature = mx_examples_have_reserved(stage->examples)},
        .augmentation = mx_stage_augmentation(stage),
        .loaders = mx_allocate((size_t)mx_parallel_workers(stage->parallel), sizeof(loader), error),
        .order = mx_allocate((size_t)stage->examples.count, sizeof(int), error),
        .epochs = mx_recipe_epochs(recipe, stage->examples.count),
        .damping = 1,
    };
    mx_class_weights(stage, &model->outputs, run.objective.class_weights);
    bool ok =
        run.loaders && run.order && open_trainer(&run, graph, error) && run_epochs(&run, error);
    if (ok && run.step > 0)
        mx_trainer_export(
            run.trainer, recipe->averages_weights ? MX_TRAINED_AVERAGE : MX_TRAINED_WEIGHTS, graph);
    model->provenance.epochs = run.epoch;
    mx_trainer_close(run.trainer);
    mx_free(run.loaders);
    mx_free(run.order);
    return ok;
}

bool mx_fit_network(const mx_stage *stage, mx_model *model, mx_error *error) {
    mx_graph graph = {0};
    bool ok = first_graph(stage->recipe, &model->outputs, &graph, error) &&
              train_graph(stage, model, &graph, error) &&
              mx_graph_copy(&graph, MX_WEIGHTS_F16, &model->graph, error);
    mx_graph_free(&graph);
    return ok;
}
