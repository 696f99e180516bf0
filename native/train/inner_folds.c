#include "train/inner_folds.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "system/attempts.h"

#include <string.h>

/* More folds make the SVMs that are tested more like the final one, and take longer. */
enum { FOLDS = 5 };

/* Folds fill from the first, so fewer subjects than folds leave the last ones empty. */
bool mx_deal_inner_folds(const mx_stage *stage, mx_inner_folds *folds, mx_error *error) {
    *folds = (mx_inner_folds){0, mx_allocate((size_t)stage->examples.count, sizeof(int), error),
                              stage->parallel};
    if (!folds->of ||
        !mx_deal_by_subject(stage->examples, FOLDS, stage->recipe->seed, folds->of, error))
        return false;
    for (int i = 0; i < stage->examples.count; i++)
        if (folds->of[i] > 0) folds->count = mx_max_int(folds->count, folds->of[i] + 1);
    return true;
}

static bool test_fold(const mx_inner_folds *folds, int fold, const mx_inner_test *test,
                      mx_error *error) {
    const mx_feature_table *table = test->table;
    const size_t row_bytes = (size_t)test->question.class_count * sizeof(float);
    int *labels = mx_allocate((size_t)table->count, sizeof *labels, error);
    float *scores = mx_allocate((size_t)table->count, row_bytes, error);
    mx_svm_question without_fold = test->question;
    without_fold.labels = labels;
    for (int row = 0; labels && row < table->count; row++)
        labels[row] = folds->of[table->clips[row]] == fold ? -1 : test->question.labels[row];
    const bool ok =
        labels && scores && mx_svm_trainer_test(test->trainer, &without_fold, scores, error);
    for (ptrdiff_t row = 0; ok && row < table->count; row++) {
        const ptrdiff_t clip = table->clips[row];
        if (folds->of[clip] == fold && !table->is_copy[row] && test->question.labels[row] >= 0)
            memcpy(test->scores + clip * test->stride, scores + row * test->question.class_count,
                   row_bytes);
    }
    mx_free(labels);
    mx_free(scores);
    return ok;
}

typedef struct {
    const mx_inner_folds *folds;
    const mx_inner_test *test;
    mx_svm *svm;
} fitting;

/* The final SVM takes longest, so it starts first. */
static bool fit_one(void *context, int index, mx_error *error) {
    const fitting *work = context;
    if (index > 0) return test_fold(work->folds, index - 1, work->test, error);
    return mx_svm_trainer_fit(work->test->trainer, &work->test->question, work->svm, error);
}

bool mx_test_and_fit(const mx_inner_folds *folds, const mx_inner_test *test, mx_svm *svm,
                     mx_error *error) {
    fitting work = {folds, test, svm};
    if (mx_try_each(folds->parallel, fit_one, &work, 1 + folds->count, error)) return true;
    mx_svm_free(svm);
    return false;
}
