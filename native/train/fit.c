#include "train/fit.h"

#include "base/memory.h"
#include "clips/labels.h"
#include "train/checkpoint.h"
#include "train/stages.h"

#include <inttypes.h>

/* One fold calibrates. More folds leave more to train on, and calibrate less surely. The deal does
 * not follow the seed, so a model that goes on from one of the same clips calibrates on subjects
 * that neither has seen. */
enum { FOLDS = 8, FOLD_SEED = 1, NO_FOLD = -1 };

/* A fold may be set aside if it has expressions, and leaves at least half of every class. */
static bool can_spare(mx_examples examples, const mx_outputs *outputs, const int *folds, int fold) {
    int surplus[MX_MAX_CLASSES] = {0}, aside = 0;
    for (int i = 0; i < examples.count; i++) {
        int label = mx_find_class(outputs, examples.items[i].label);
        if (label < 0) continue;
        surplus[label] += folds[i] == fold ? -1 : 1;
        aside += folds[i] == fold;
    }
    for (int label = 0; label < outputs->class_count; label++)
        if (surplus[label] < 0) return false;
    return aside > 0;
}

/* Copies the examples to `sorted`, with those set aside last, and counts these. */
static bool set_aside(mx_examples examples, mx_model *model, mx_example *sorted, mx_error *error) {
    int *folds = mx_allocate((size_t)examples.count, sizeof *folds, error);
    bool ok = folds && mx_deal_by_subject(examples, FOLDS, FOLD_SEED, folds, error);
    int spare = NO_FOLD;
    for (int fold = 0; ok && spare == NO_FOLD && fold < FOLDS; fold++)
        if (can_spare(examples, &model->outputs, folds, fold)) spare = fold;
    for (int i = 0, kept = 0; ok && i < examples.count; i++) {
        int at =
            folds[i] == spare ? examples.count - ++model->provenance.calibration_clips : kept++;
        sorted[at] = examples.items[i];
    }
    mx_free(folds);
    return ok;
}

static bool record_subjects(const mx_groups *subjects, const mx_model *start,
                            mx_provenance *provenance, mx_error *error) {
    int count = subjects->count + (start ? start->provenance.subject_count : 0);
    mx_name *names = provenance->subjects = mx_allocate((size_t)count, sizeof *names, error);
    if (!names) return false;
    for (int i = 0; i < subjects->count; i++)
        names[i] = mx_name_of("%s", mx_group_key(subjects, i));
    for (int i = subjects->count; start && i < count; i++)
        names[i] = start->provenance.subjects[i - subjects->count];
    provenance->subject_count = mx_sort_unique_names(names, count);
    return true;
}

static void record_recipe(const mx_recipe *recipe, mx_model *model) {
    mx_provenance *provenance = &model->provenance;
    model->method = recipe->method;
    model->preprocessing = recipe->preprocessing;
    if (recipe->backbones) model->backbones = *recipe->backbones;
    model->appearance_weight = recipe->appearance_weight;
    model->averages_mirror = recipe->averages_mirror;
    model->calibration = mx_no_calibration();
    snprintf(provenance->recipe.text, MX_NAME_SIZE, "%s%s", recipe->name,
             recipe->freeze ? ", frozen" : "");
    snprintf(provenance->seed.text, MX_NAME_SIZE, "%" PRIu64, recipe->seed);
    provenance->started_from = mx_recipe_origin(recipe);
}

/* While the features stay as they were, what the starting model knew stays true. Its sense of what
 * is no expression holds only for its own classes. With no epochs, no logit can be added. */
static bool inherits(const mx_recipe *recipe) {
    return recipe->start && (recipe->freeze || recipe->epochs == 0);
}

static bool inherits_nature(const mx_recipe *recipe, const mx_outputs *outputs) {
    const mx_outputs *old = &recipe->start->outputs;
    for (int i = 0; i < outputs->class_count; i++)
        if (mx_find_class(old, outputs->classes[i].text) < 0) return false;
    return old->has_nature;
}

bool mx_fit_outputs(mx_examples examples, const mx_recipe *recipe, mx_outputs *outputs,
                    mx_error *error) {
    if (!mx_examples_outputs(examples, outputs, error)) return false;
    if (recipe->epochs == 0) {
        if (recipe->method != MX_METHOD_CNN_PSO_SVM) outputs->unit_count = 0;
        outputs->has_nature = false;
    }
    if (!inherits(recipe)) return true;
    const mx_outputs learned = *outputs;
    outputs->unit_count = 0;
    for (int number = 1; number < MX_FACS_NUMBERS; number++)
        if (outputs->unit_count < MX_MAX_ACTION_UNITS &&
            (mx_find_unit(&recipe->start->outputs, number) >= 0 ||
             mx_find_unit(&learned, number) >= 0))
            outputs->units[outputs->unit_count++] = number;
    outputs->has_nature = learned.has_nature || inherits_nature(recipe, outputs);
    return true;
}

static void inherit_calibration(const mx_recipe *recipe, mx_model *model) {
    const mx_model *start = recipe->start;
    for (int i = 0; i < model->outputs.unit_count; i++) {
        int known = mx_find_unit(&start->outputs, model->outputs.units[i]);
        if (known >= 0) model->calibration.units[i] = start->calibration.units[known];
    }
    if (inherits_nature(recipe, &model->outputs))
        model->calibration.nature_temperature = start->calibration.nature_temperature;
}

static bool has_any_appearance(mx_examples examples) {
    for (int i = 0; i < examples.count; i++)
        if (examples.items[i].observation->has_appearance) return true;
    return false;
}

/* An appearance stream that no clip trains must not judge the video that the model meets later. */
static mx_recipe suit_to_clips(mx_recipe recipe, mx_examples examples) {
    bool always_dropped =
        recipe.augmentation.drop_appearance == 1 || recipe.augmentation.coarse == 1;
    if (!recipe.streams[MX_STREAM_TEMPORAL] || (has_any_appearance(examples) && !always_dropped))
        return recipe;
    if (recipe.start)
        recipe.appearance_weight = 0;
    else
        recipe.streams[MX_STREAM_SPATIAL] = false;
    return recipe;
}

struct mx_fitting {
    mx_recipe recipe;
    mx_parallel parallel;
    char checkpoint[MX_MAX_PATH];
    mx_stage stage; /* for IDSSCNN, without the examples set aside */
    mx_example *sorted;
    mx_model *model;
};

static bool prepare_stages(mx_fitting *fitting, mx_error *error) {
    mx_model *model = fitting->model;
    mx_examples *examples = &fitting->stage.examples;
    record_recipe(&fitting->recipe, model);
    if (inherits(&fitting->recipe)) inherit_calibration(&fitting->recipe, model);
    model->provenance.clips = examples->count;
    if (model->method != MX_METHOD_IDSSCNN) return true;
    fitting->sorted = mx_allocate((size_t)examples->count, sizeof *fitting->sorted, error);
    if (!fitting->sorted || !set_aside(*examples, model, fitting->sorted, error)) return false;
    *examples =
        (mx_examples){fitting->sorted, examples->count - model->provenance.calibration_clips};
    return true;
}

bool mx_fit_open(mx_examples examples, const mx_recipe *recipe, const mx_fit_means *means,
                 mx_fitting **fitting, mx_error *error) {
    mx_fitting *made = *fitting = mx_allocate(1, sizeof *made, error);
    if (!made) return false;
    made->recipe = suit_to_clips(*recipe, examples);
    made->parallel = means->parallel;
    made->stage = (mx_stage){
        examples,        &made->recipe,
        &made->parallel, means->checkpoints && recipe->epochs != 0 ? made->checkpoint : NULL,
        means->quiet,    means->device};
    made->model = mx_allocate(1, sizeof *made->model, error);
    mx_groups subjects = {0};
    bool ok = made->model && mx_fit_outputs(examples, recipe, &made->model->outputs, error) &&
              mx_group_by_subject(examples, &subjects, error) &&
              record_subjects(&subjects, recipe->start, &made->model->provenance, error) &&
              (!made->stage.checkpoint ||
               mx_checkpoint_path(means->checkpoints, examples, recipe, made->checkpoint, error)) &&
              prepare_stages(made, error);
    mx_groups_free(&subjects);
    return ok;
}

bool mx_fit_together(mx_fitting *const *fittings, int count, const mx_fit_means *means,
                     int *culprit, mx_error *error) {
    if (!mx_model_has_network(fittings[0]->model)) return true;
    mx_network_task tasks[MX_MAX_COHORT];
    for (int i = 0; i < count; i++)
        tasks[i] = (mx_network_task){&fittings[i]->stage, fittings[i]->model};
    const mx_stage shared = {.recipe = &fittings[0]->recipe,
                             .parallel = &means->parallel,
                             .quiet = means->quiet,
                             .device = means->device};
    return mx_fit_networks(tasks, count, &shared, culprit, error);
}

static bool run_last_stages(const mx_stage *stage, mx_model *model, mx_error *error) {
    if (model->method != MX_METHOD_IDSSCNN) return mx_fit_svms(stage, model, error);
    mx_stage calibrating = *stage;
    calibrating.examples = (mx_examples){stage->examples.items + stage->examples.count,
                                         model->provenance.calibration_clips};
    return mx_fit_head(stage, model, error) &&
           (calibrating.examples.count == 0 || mx_fit_calibration(&calibrating, model, error));
}

bool mx_fit_finish(mx_fitting *fitting, mx_model **model, mx_error *error) {
    if (!run_last_stages(&fitting->stage, fitting->model, error)) return false;
    *model = fitting->model;
    fitting->model = NULL;
    return true;
}

void mx_fit_drop_checkpoint(const mx_fitting *fitting) {
    if (fitting->stage.checkpoint) remove(fitting->checkpoint);
}

void mx_fit_close(mx_fitting *fitting) {
    if (!fitting) return;
    mx_model_close(fitting->model);
    mx_free(fitting->sorted);
    mx_free(fitting);
}

bool mx_fit(mx_examples examples, const mx_recipe *recipe, const mx_fit_means *means,
            mx_model **model, mx_error *error) {
    *model = NULL;
    mx_fitting *fitting;
    int culprit;
    const bool ok = mx_fit_open(examples, recipe, means, &fitting, error) &&
                    mx_fit_together(&fitting, 1, means, &culprit, error) &&
                    mx_fit_finish(fitting, model, error) &&
                    (!means->save || means->save(means->save_context, *model, error));
    if (ok) mx_fit_drop_checkpoint(fitting);
    mx_fit_close(fitting);
    return ok;
}
