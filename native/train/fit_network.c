#include "train/stages.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "pipeline/network_input.h"
#include "system/clock.h"
#include "train/adopt.h"
#include "train/checkpoint.h"
#include "train/loss.h"

#include <math.h>

static const float WARM_UP_SHARE = 0.05F;                          /* of all steps */
static const float AVERAGED_SHARE = 0.1F;                          /* of the steps so far, about */
static const float PLATEAU_DAMPING = 0.8F, PLATEAU_CHANGE = 1e-4F; /* the paper's */
enum { EPOCH_NOTES = 10 };
/* Shorter loses less to a kill, and loads a shared disk more: each checkpoint is 27 MB. */
static const double CHECKPOINT_INTERVAL_MS = 60000;

/* ---- The graph to start from ---- */

static bool first_graph(const mx_recipe *recipe, const mx_outputs *outputs, mx_graph *graph,
                        mx_error *error) {
    if (recipe->start) return mx_adopt_graph(recipe->start, outputs, graph, error);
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
    int epochs;
    mx_checkpoint reached;
    int batch_start; /* in `order` */
    int64_t step, steps;
    mx_progress progress;
} training;

static const mx_example *example_of(const training *run, int sample) {
    return &run->stage->examples.items[run->order[run->batch_start + sample]];
}

static void load_sample(void *context, int sample, int worker, float **inputs) {
    const training *run = context;
    loader *own = &run->loaders[worker];
    int64_t view =
        (int64_t)run->reached.epochs_done * run->stage->examples.count + run->batch_start + sample;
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
        update.rate *= run->reached.damping;
    if (recipe->averages_weights)
        update.average_keep = 1 - 1 / (1 + AVERAGED_SHARE * (float)run->step);
    return update;
}

static void shuffle_examples(training *run, int epoch) {
    mx_random random = mx_stage_random(run->stage, MX_DRAW_ORDER, epoch);
    mx_random_shuffle(&random, run->order, run->stage->examples.count);
}

/* Returns the mean loss. */
static float run_epoch(training *run) {
    const int count = run->stage->examples.count, batch_size = run->stage->recipe->batch_size;
    shuffle_examples(run, run->reached.epochs_done);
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

/* Goes to the first epoch, or to where an earlier run left its checkpoint. */
static bool find_start(training *run, mx_error *error) {
    const mx_stage *stage = run->stage;
    if (stage->checkpoint && mx_file_exists(stage->checkpoint)) {
        if (mx_checkpoint_read(stage->checkpoint, &run->reached, run->trainer, error))
            mx_note("Resuming after epoch %d of %d", run->reached.epochs_done, run->epochs);
        else if (error->status == MX_ERROR_UNAVAILABLE || error->status == MX_ERROR_MEMORY)
            return false; /* the file may be sound, so it is not replaced */
        else
            mx_note("Starting afresh, as the checkpoint is of no use: %s", error->message);
    }
    const int count = stage->examples.count, batch_size = stage->recipe->batch_size;
    const int64_t batches = (count + batch_size - 1) / batch_size;
    for (int i = 0; i < count; i++) run->order[i] = i;
    for (int epoch = 0; epoch < run->reached.epochs_done; epoch++) shuffle_examples(run, epoch);
    run->step = run->reached.epochs_done * batches;
    run->steps = run->epochs * batches;
    return true;
}

static bool is_finished(const training *run) {
    return run->reached.rests || run->reached.epochs_done >= run->epochs;
}

static bool advance(training *run, mx_error *error) {
    mx_checkpoint *reached = &run->reached;
    const float before = reached->epochs_done > 0 ? reached->loss : INFINITY;
    reached->loss = run_epoch(run);
    const int done = ++reached->epochs_done;
    if (reached->loss > before) reached->damping *= PLATEAU_DAMPING;
    reached->rests = run->stage->recipe->schedule == MX_SCHEDULE_PLATEAU &&
                     fabsf(reached->loss - before) < PLATEAU_CHANGE;
    bool is_noted = (run->epochs - done) % mx_max_int(run->epochs / EPOCH_NOTES, 1) == 0;
    if (!run->stage->quiet && (is_noted || reached->rests))
        mx_note("Epoch %d of %d: loss %.4f", done, run->epochs, reached->loss);
    return isfinite(reached->loss) ||
           mx_fail(error, MX_ERROR_INPUT, "training diverged in epoch %d; try a lower --rate",
                   done);
}

static bool run_epochs(training *run, mx_error *error) {
    const mx_stage *stage = run->stage;
    if (!find_start(run, error)) return false;
    mx_progress_start(&run->progress, mx_stage_title(stage, "Training the network"),
                      (int64_t)(run->epochs - run->reached.epochs_done) * stage->examples.count);
    /* The first checkpoint is due at once, so that a folder that cannot be written shows early. */
    double checkpoint_due_ms = 0;
    bool ok = true;
    while (ok && !is_finished(run)) {
        ok = advance(run, error);
        if (ok && stage->checkpoint && mx_clock_ms() >= checkpoint_due_ms) {
            ok = mx_checkpoint_write(stage->checkpoint, &run->reached, run->trainer, error);
            checkpoint_due_ms = mx_clock_ms() + CHECKPOINT_INTERVAL_MS;
        }
    }
    mx_progress_finish(&run->progress);
    return ok;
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
        .reached.damping = 1,
    };
    mx_class_weights(stage, &model->outputs, run.objective.class_weights);
    bool ok =
        run.loaders && run.order && open_trainer(&run, graph, error) && run_epochs(&run, error);
    if (ok)
        mx_trainer_export(
            run.trainer, recipe->averages_weights ? MX_TRAINED_AVERAGE : MX_TRAINED_WEIGHTS, graph);
    model->provenance.epochs = run.reached.epochs_done;
    mx_trainer_close(run.trainer);
    mx_free(run.loaders);
    mx_free(run.order);
    return ok;
}

bool mx_fit_network(const mx_stage *stage, mx_model *model, mx_error *error) {
    mx_graph graph = {0};
    bool ok = first_graph(stage->recipe, &model->outputs, &graph, error) &&
              (stage->recipe->epochs == 0 || train_graph(stage, model, &graph, error)) &&
              mx_graph_copy(&graph, MX_WEIGHTS_F16, &model->graph, error);
    mx_graph_free(&graph);
    return ok;
}
