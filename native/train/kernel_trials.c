#include "train/kernel_trials.h"

#include "base/memory.h"
#include "train/svm_table.h"

int mx_trial_count(const mx_recipe *recipe) {
    if (recipe->method == MX_METHOD_CNN_PSO_SVM)
        return recipe->searches ? MX_MAX_TRIALS : MX_KERNEL_COUNT;
    return recipe->method == MX_METHOD_FLOW_SVM && recipe->searches ? MX_MAX_TRIALS : 0;
}

typedef struct {
    mx_stage training, testing;
    const mx_outputs *outputs;
    mx_expert source;
} trial_plan;

static bool try_kernel(const trial_plan *plan, mx_kernel_type kernel, const mx_feature_table *known,
                       const mx_feature_table *tested, float *probabilities, mx_error *error) {
    const int classes = plan->outputs->class_count;
    const mx_svm_question question =
        mx_recipe_question(plan->training.recipe, known->labels, classes);
    mx_svm svm = {0};
    if (!mx_train_svm(mx_features_rows(known), kernel, &question, &svm, error)) return false;
    float *scratch = mx_allocate(mx_svm_scratch_floats(&svm), sizeof *scratch, error);
    const bool ok = scratch != NULL;
    for (int row = 0; ok && row < tested->count; row++, probabilities += classes) {
        mx_svm_scores(&svm, mx_best_simd(), mx_features_row(tested, row), scratch, probabilities);
        mx_softmax(probabilities, classes, 1, probabilities);
    }
    mx_free(scratch);
    mx_svm_free(&svm);
    return ok;
}

/* Without a `selection`, all the features are scaled and kept. */
static bool try_kernels(const trial_plan *plan, const mx_selection *selection, float *probabilities,
                        mx_error *error) {
    mx_feature_table known = {0}, tested = {0};
    mx_selection scaling = {0};
    bool ok =
        mx_make_svm_table(&plan->training, plan->outputs, (mx_table_kind){plan->source, true},
                          &known, error) &&
        mx_make_svm_table(&plan->testing, plan->outputs, (mx_table_kind){plan->source, false},
                          &tested, error) &&
        (selection || mx_fit_scaling(mx_features_rows(&known), mx_best_simd(), &scaling, error));
    if (ok) {
        mx_features_select(&known, selection ? selection : &scaling);
        mx_features_select(&tested, selection ? selection : &scaling);
    }
    const ptrdiff_t floats_each = (ptrdiff_t)tested.count * plan->outputs->class_count;
    for (mx_kernel_type kernel = 0; ok && kernel < MX_KERNEL_COUNT; kernel++)
        ok = try_kernel(plan, kernel, &known, &tested, probabilities + kernel * floats_each, error);
    mx_selection_free(&scaling);
    mx_features_free(&known);
    mx_features_free(&tested);
    return ok;
}

bool mx_run_trials(const mx_stage *stage, const mx_model *model, mx_examples tested,
                   float *probabilities, mx_error *error) {
    trial_plan plan = {*stage, *stage, &model->outputs,
                       mx_model_has_backbones(model) ? MX_EXPERT_FEATURES : MX_EXPERT_FLOW};
    plan.testing.examples = tested;
    float *with_pso =
        probabilities + (ptrdiff_t)MX_KERNEL_COUNT * tested.count * model->outputs.class_count;
    const bool ok = mx_choose_svm_clips(stage, &model->outputs, &plan.training.examples, error) &&
                    try_kernels(&plan, NULL, probabilities, error) &&
                    (!stage->recipe->searches ||
                     try_kernels(&plan, mx_model_selection(model, plan.source), with_pso, error));
    mx_free(plan.training.examples.items);
    return ok;
}
