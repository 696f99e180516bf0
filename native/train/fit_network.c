#include "train/stages.h"

#include "base/memory.h"
#include "system/attempts.h"
#include "train/adopt.h"
#include "train/epochs.h"

typedef struct {
    mx_network_task task;
    mx_graph graph;
    mx_syllabus syllabus;
    bool is_trained;
} trainee;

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

static bool enrol(void *context, int index, mx_error *error) {
    trainee *one = &((trainee *)context)[index];
    const mx_stage *stage = one->task.stage;
    const mx_outputs *outputs = &one->task.model->outputs;
    one->is_trained = stage->recipe->epochs == 0;
    return first_graph(stage->recipe, outputs, &one->graph, error) &&
           (one->is_trained || mx_syllabus_open(stage, outputs, &one->syllabus, error));
}

static bool hand_over(void *context, int index, mx_error *error) {
    const trainee *one = &((trainee *)context)[index];
    one->task.model->provenance.epochs = one->syllabus.reached.epochs_done;
    return mx_graph_copy(&one->graph, MX_WEIGHTS_F16, &one->task.model->graph, error);
}

/* Those that could form a cohort, with an entry in each list. */
typedef struct {
    int count;
    int places[MX_MAX_COHORT]; /* among the trainees */
    mx_graph *graphs[MX_MAX_COHORT];
    mx_syllabus *syllabi[MX_MAX_COHORT];
    mx_training_course courses[MX_MAX_COHORT];
} roll;

/* Folds differ where one lacks a class, an action unit or a stream. */
static void call_roll(trainee *all, int count, roll *called) {
    called->count = 0;
    for (int i = 0; i < count && called->count < MX_MAX_COHORT; i++) {
        if (all[i].is_trained ||
            (called->count > 0 && !mx_graphs_match(called->graphs[0], &all[i].graph)))
            continue;
        const int member = called->count++;
        called->places[member] = i;
        called->graphs[member] = &all[i].graph;
        called->syllabi[member] = &all[i].syllabus;
        called->courses[member] = mx_syllabus_course(&all[i].syllabus);
    }
}

/* Trains as many from the start of the roll as the device takes at once. */
static bool train_cohort(trainee *all, const roll *called, const mx_stage *means, int *culprit,
                         mx_error *error) {
    const mx_recipe *recipe = means->recipe;
    const mx_cohort_settings settings = {called->count,      called->graphs, called->courses,
                                         recipe->batch_size, recipe->seed,   recipe->freeze,
                                         means->parallel};
    const mx_device *device = mx_device_or_cpu(means->device);
    mx_training training = {.device = device, .syllabi = called->syllabi, .quiet = means->quiet};
    const mx_trained kept = recipe->averages_weights ? MX_TRAINED_AVERAGE : MX_TRAINED_WEIGHTS;
    int member = -1;
    bool ok = device->open(device->state, &settings, &training.cohort, error) &&
              mx_run_epochs(&training, &member, error) &&
              device->export_graphs(training.cohort, kept, error);
    if (member >= 0) *culprit = called->places[member];
    for (int i = 0; ok && i < training.cohort->count; i++) all[called->places[i]].is_trained = true;
    device->close(training.cohort);
    return ok;
}

bool mx_fit_networks(const mx_network_task *tasks, int count, const mx_stage *means, int *culprit,
                     mx_error *error) {
    trainee *all = mx_allocate((size_t)count, sizeof *all, error);
    roll *called = mx_allocate(1, sizeof *called, error);
    for (int i = 0; all && i < count; i++) all[i].task = tasks[i];
    bool ok = all && called && mx_try_each(means->parallel, enrol, all, count, error);
    while (ok) {
        call_roll(all, count, called);
        if (called->count == 0) break;
        ok = train_cohort(all, called, means, culprit, error);
    }
    ok = ok && mx_try_each(means->parallel, hand_over, all, count, error);
    for (int i = 0; all && i < count; i++) {
        mx_graph_free(&all[i].graph);
        mx_syllabus_close(&all[i].syllabus);
    }
    mx_free(all);
    mx_free(called);
    return ok;
}
