#include "train/inner_folds.h"

#include "base/memory.h"
#include "base/scalar.h"

/* More folds make the SVMs that are tested more like the final one, and take longer. */
enum { FOLDS = 5 };

/* Folds fill from the first, so fewer subjects than folds leave the last ones empty. */
bool mx_deal_inner_folds(const mx_stage *stage, mx_inner_folds *folds, mx_error *error) {
    *folds = (mx_inner_folds){0, mx_allocate((size_t)stage->examples.count, sizeof(int), error)};
    if (!folds->of ||
        !mx_deal_by_subject(stage->examples, FOLDS, stage->recipe->seed, folds->of, error))
        return false;
    for (int i = 0; i < stage->examples.count; i++)
        if (folds->of[i] > 0) folds->count = mx_max_int(folds->count, folds->of[i] + 1);
    return true;
}

static bool score_fold(const mx_inner_folds *folds, int fold, const mx_inner_test *test,
                       const mx_svm *svm, mx_error *error) {
    const mx_feature_table *table = test->table;
    float *scratch = mx_allocate(mx_svm_scratch_floats(svm), sizeof *scratch, error);
    if (!scratch) return false;
    for (int row = 0; row < table->count; row++) {
        const ptrdiff_t clip = table->clips[row];
        if (folds->of[clip] == fold && !table->is_copy[row] && test->question.labels[row] >= 0)
            mx_svm_scores(svm, mx_best_simd(), mx_features_row(table, row), scratch,
                          test->scores + clip * test->stride);
    }
    mx_free(scratch);
    return true;
}

bool mx_test_and_fit(const mx_inner_folds *folds, const mx_inner_test *test, mx_svm *svm,
                     mx_error *error) {
    const mx_feature_table *table = test->table;
    int *labels = mx_allocate((size_t)table->count, sizeof *labels, error);
    mx_svm_question without_fold = test->question;
    without_fold.labels = labels;
    bool ok = labels != NULL;
    for (int fold = 0; ok && fold < folds->count; fold++) {
        for (int row = 0; row < table->count; row++)
            labels[row] = folds->of[table->clips[row]] == fold ? -1 : test->question.labels[row];
        ok = mx_svm_trainer_fit(test->trainer, &without_fold, svm, error) &&
             score_fold(folds, fold, test, svm, error);
        mx_svm_free(svm);
    }
    mx_free(labels);
    return ok && mx_svm_trainer_fit(test->trainer, &test->question, svm, error);
}
