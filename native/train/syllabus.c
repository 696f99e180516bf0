#include "train/syllabus.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "clips/labels.h"

#include <math.h>

static const float WARM_UP_SHARE = 0.05F;                          /* of all steps */
static const float AVERAGED_SHARE = 0.1F;                          /* of the steps so far, about */
static const float PLATEAU_DAMPING = 0.8F, PLATEAU_CHANGE = 1e-4F; /* the paper's */

bool mx_syllabus_open(const mx_stage *stage, const mx_outputs *outputs, mx_syllabus *syllabus,
                      mx_error *error) {
    const int count = stage->examples.count, batch_size = stage->recipe->batch_size;
    *syllabus = (mx_syllabus){
        .stage = stage,
        .outputs = outputs,
        .epochs = mx_recipe_epochs(stage->recipe, count),
        .batches = (count + batch_size - 1) / batch_size,
        .reached.damping = 1,
        .order = mx_allocate((size_t)count, sizeof(int), error),
        .lessons = mx_allocate((size_t)batch_size, sizeof(mx_lesson), error),
    };
    if (!syllabus->order || !syllabus->lessons) return false;
    for (int i = 0; i < count; i++) syllabus->order[i] = i;
    return true;
}

void mx_syllabus_close(mx_syllabus *syllabus) {
    mx_free(syllabus->order);
    mx_free(syllabus->lessons);
}

mx_training_course mx_syllabus_course(const mx_syllabus *syllabus) {
    const mx_stage *stage = syllabus->stage;
    const mx_outputs *outputs = syllabus->outputs;
    const bool learns_nature = outputs->has_nature && mx_examples_have_reserved(stage->examples);
    mx_training_course course = {.objective = {.class_count = outputs->class_count,
                                               .unit_count = outputs->unit_count,
                                               .nature_count = learns_nature ? MX_NATURE_COUNT : 0,
                                               .label_smoothing = stage->recipe->label_smoothing},
                                 .augmentation = mx_stage_augmentation(stage)};
    mx_class_weights(stage, outputs, course.objective.class_weights);
    return course;
}

static mx_target target_of(const mx_outputs *outputs, const mx_example *example) {
    mx_target target = {.label = mx_find_class(outputs, example->label),
                        .nature = (int)mx_label_nature(example->label)};
    for (int i = 0; i < outputs->unit_count; i++)
        target.units[i] = example->units->states[outputs->units[i]];
    return target;
}

static mx_update update_of(const mx_syllabus *syllabus, int batch) {
    const mx_recipe *recipe = syllabus->stage->recipe;
    const int64_t step = (int64_t)syllabus->reached.epochs_done * syllabus->batches + batch;
    const int64_t steps = (int64_t)syllabus->epochs * syllabus->batches;
    mx_update update = recipe->update;
    float done = ((float)step + 0.5F) / (float)steps;
    if (recipe->schedule == MX_SCHEDULE_COSINE)
        update.rate *= fminf(done / WARM_UP_SHARE, 1) * (1 + cosf((float)MX_PI * done)) / 2;
    else
        update.rate *= syllabus->reached.damping;
    if (recipe->averages_weights) update.average_keep = 1 - 1 / (1 + AVERAGED_SHARE * (float)step);
    return update;
}

/* Each epoch shuffles the order of the one before, so a run that resumes catches up here. */
static void shuffle_examples(mx_syllabus *syllabus) {
    for (; syllabus->shuffles <= syllabus->reached.epochs_done; syllabus->shuffles++) {
        mx_random random = mx_stage_random(syllabus->stage, MX_DRAW_ORDER, syllabus->shuffles);
        mx_random_shuffle(&random, syllabus->order, syllabus->stage->examples.count);
    }
}

mx_step mx_syllabus_step(mx_syllabus *syllabus, int batch) {
    if (mx_syllabus_is_finished(syllabus) || batch >= syllabus->batches) return (mx_step){0};
    shuffle_examples(syllabus);
    const mx_stage *stage = syllabus->stage;
    const int64_t count = stage->examples.count;
    /* Batches of nearly equal size: a small last one would take a noisy step. */
    const int first = (int)(batch * count / syllabus->batches);
    const int end = (int)((batch + 1) * count / syllabus->batches);
    for (int i = first; i < end; i++) {
        const mx_example *example = &stage->examples.items[syllabus->order[i]];
        const int64_t view = syllabus->reached.epochs_done * count + i;
        syllabus->lessons[i - first] =
            (mx_lesson){{example->observation, mx_stage_random(stage, MX_DRAW_NETWORK, view)},
                        target_of(syllabus->outputs, example)};
    }
    return (mx_step){end - first, syllabus->lessons, update_of(syllabus, batch)};
}

bool mx_syllabus_end_epoch(mx_syllabus *syllabus, double loss, mx_error *error) {
    mx_checkpoint *reached = &syllabus->reached;
    const float before = reached->epochs_done > 0 ? reached->loss : INFINITY;
    reached->loss = (float)(loss / syllabus->stage->examples.count);
    reached->epochs_done++;
    if (reached->loss > before) reached->damping *= PLATEAU_DAMPING;
    reached->rests = syllabus->stage->recipe->schedule == MX_SCHEDULE_PLATEAU &&
                     fabsf(reached->loss - before) < PLATEAU_CHANGE;
    return isfinite(reached->loss) ||
           mx_fail(error, MX_ERROR_INPUT, "training diverged in epoch %d; try a lower --rate",
                   reached->epochs_done);
}
