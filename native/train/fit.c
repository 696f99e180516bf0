#include "train/fit.h"

#include "base/memory.h"
#include "cli/terminal.h"
#include "learn/splits.h"
#include "train/groups.h"
#include "train/labels.h"
#include "train/stages.h"

#include <inttypes.h>

/* One fold calibrates. More folds leave more to train on, and calibrate less surely. The deal does
 * not follow the seed, so a model that goes on from one of the same clips calibrates on subjects
 * that neither has seen. */
enum { FOLDS = 8, FOLD_SEED = 1, NO_FOLD = -1 };

static const char *subject_of(const void *context, int item) {
    return ((const mx_examples *)context)->items[item].subject.text;
}

static bool deal_folds(mx_examples examples, const mx_groups *subjects, int *folds,
                       mx_error *error) {
    int *numbers = mx_allocate((size_t)examples.count, sizeof *numbers, error);
    if (!numbers) return false;
    for (int group = 0; group < subjects->count; group++)
        for (int i = subjects->starts[group]; i < subjects->starts[group + 1]; i++)
            numbers[subjects->members[i].item] = group;
    bool ok = mx_split_by_subject(numbers, examples.count, FOLDS, FOLD_SEED, folds, error);
    mx_free(numbers);
    return ok;
}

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
static bool set_aside(mx_examples examples, const mx_groups *subjects, mx_model *model,
                      mx_example *sorted, mx_error *error) {
    int *folds = mx_allocate((size_t)examples.count, sizeof *folds, error);
    bool ok = folds && deal_folds(examples, subjects, folds, error);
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
        snprintf(names[i].text, sizeof names[i].text, "%s", mx_group_key(subjects, i));
    for (int i = subjects->count; start && i < count; i++)
        names[i] = start->provenance.subjects[i - subjects->count];
    provenance->subject_count = mx_sort_unique_names(names, count);
    return true;
}

static void record_recipe(const mx_recipe *recipe, mx_model *model) {
    mx_provenance *provenance = &model->provenance;
    model->preprocessing = mx_recipe_preprocessing(recipe);
    model->appearance_weight = recipe->appearance_weight;
    model->averages_mirror = recipe->averages_mirror;
    model->calibration = mx_no_calibration();
    snprintf(provenance->recipe.text, MX_NAME_SIZE, "%s%s", recipe->name,
             recipe->freeze ? ", frozen" : "");
    snprintf(provenance->seed.text, MX_NAME_SIZE, "%" PRIu64, recipe->seed);
    if (recipe->start)
        snprintf(provenance->started_from.text, MX_NAME_SIZE, "model %08" PRIx32,
                 recipe->start->checksum);
    else
        snprintf(provenance->started_from.text, MX_NAME_SIZE, "scratch");
}

/* While the features stay as they were, what the starting model knew stays true. Its sense of what
 * is no expression holds only for its own classes. With no epochs, no logit can be added. */
static void inherit_outputs(const mx_recipe *recipe, mx_model *model) {
    if (!recipe->start || (!recipe->freeze && recipe->epochs != 0)) return;
    const mx_outputs *old = &recipe->start->outputs, wanted = model->outputs;
    mx_outputs *outputs = &model->outputs;
    const bool learns = recipe->epochs != 0;

    outputs->unit_count = 0;
    for (int number = 1; number < MX_FACS_NUMBERS; number++) {
        int known = mx_find_unit(old, number);
        if (known < 0 && !(learns && mx_find_unit(&wanted, number) >= 0)) continue;
        if (outputs->unit_count == MX_MAX_ACTION_UNITS) break;
        if (known >= 0)
            model->calibration.units[outputs->unit_count] = recipe->start->calibration.units[known];
        outputs->units[outputs->unit_count++] = number;
    }

    bool keeps_nature = old->has_nature;
    for (int i = 0; i < outputs->class_count; i++)
        keeps_nature = keeps_nature && mx_find_class(old, outputs->classes[i].text) >= 0;
    outputs->has_nature = keeps_nature || (learns && wanted.has_nature);
    if (keeps_nature)
        model->calibration.nature_temperature = recipe->start->calibration.nature_temperature;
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

static bool run_stages(mx_stage fitting, mx_model *model, mx_error *error) {
    int aside = model->provenance.calibration_clips;
    fitting.examples.count -= aside;
    mx_stage calibrating = fitting;
    calibrating.examples = (mx_examples){fitting.examples.items + fitting.examples.count, aside};
    if (aside == 0)
        mx_note("No subject can be spared for calibration, so probabilities may be too sure");
    return mx_fit_network(&fitting, model, error) && mx_fit_head(&fitting, model, error) &&
           (aside == 0 || mx_fit_calibration(&calibrating, model, error));
}

bool mx_fit(mx_examples examples, const mx_recipe *recipe, const mx_parallel *parallel,
            mx_model **model, mx_error *error) {
    const mx_recipe suited = suit_to_clips(*recipe, examples);
    mx_groups subjects = {0};
    mx_model *fitted = mx_allocate(1, sizeof *fitted, error);
    mx_example *sorted = mx_allocate((size_t)examples.count, sizeof *sorted, error);
    bool ok = fitted && sorted && mx_examples_outputs(examples, &fitted->outputs, error) &&
              mx_groups_make(subject_of, &examples, examples.count, &subjects, error) &&
              record_subjects(&subjects, recipe->start, &fitted->provenance, error) &&
              set_aside(examples, &subjects, fitted, sorted, error);
    if (ok) {
        record_recipe(&suited, fitted);
        inherit_outputs(&suited, fitted);
        fitted->provenance.clips = examples.count;
        ok = run_stages((mx_stage){{sorted, examples.count}, &suited, parallel}, fitted, error);
    }
    mx_groups_free(&subjects);
    mx_free(sorted);
    if (!ok) mx_model_close(fitted);
    *model = ok ? fitted : NULL;
    return ok;
}
