#include "train/svm_training.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

bool mx_svm_training_check(mx_error *error) {
    return MX_HAS_LIBSVM || mx_fail(error, MX_ERROR_UNAVAILABLE,
                                    "this build has no LIBSVM to fit an SVM with; install it and "
                                    "build again");
}

bool mx_train_svm(mx_rows rows, mx_kernel_type kernel, const mx_svm_question *question, mx_svm *svm,
                  mx_error *error) {
    mx_svm_trainer *trainer;
    if (!mx_svm_trainer_open(rows, kernel, &(mx_parallel){0}, &trainer, error)) return false;
    const bool ok = mx_svm_trainer_fit(trainer, question, svm, error);
    mx_svm_trainer_close(trainer);
    return ok;
}

#if MX_HAS_LIBSVM
#include <svm.h>

static const double TOLERANCE = 1e-3, CACHE_MB = 100; /* LIBSVM's own defaults */
/* Rows are compared block with block, two of which stay in the processor's cache. */
enum { BLOCK_ROWS = 24 };

/* LIBSVM is handed the kernel's values, not the rows: it lacks the rational quadratic, and computes
 * the others without vector instructions. */
struct mx_svm_trainer {
    mx_kernel kernel;
    int count, width;
    float *centre, *centred;
    /* For each row: its number from 1, its kernel with every row, and an end mark. */
    struct svm_node *nodes;
};

static struct svm_node *nodes_of(const mx_svm_trainer *work, ptrdiff_t row) {
    return work->nodes + row * (work->count + 2);
}

static void centre_rows(mx_svm_trainer *work, mx_rows rows) {
    for (ptrdiff_t row = 0; row < rows.count; row++)
        for (int i = 0; i < rows.width; i++)
            work->centre[i] += rows.values[row * rows.width + i] / (float)rows.count;
    double squares = 0;
    for (ptrdiff_t row = 0; row < rows.count; row++) {
        float *centred = work->centred + row * rows.width;
        for (int i = 0; i < rows.width; i++) {
            centred[i] = rows.values[row * rows.width + i] - work->centre[i];
            squares += (double)centred[i] * centred[i];
        }
    }
    const float gamma = (float)(rows.count / squares);
    work->kernel.gamma = isfinite(gamma) ? gamma : 1;
}

static mx_rows block_from(const mx_svm_trainer *work, int first) {
    return (mx_rows){work->centred + (ptrdiff_t)first * work->width,
                     mx_min_int(BLOCK_ROWS, work->count - first), work->width};
}

/* With itself and with the later blocks, on both sides of the diagonal. */
static void compare_block(void *context, int index, int worker) {
    (void)worker;
    const mx_svm_trainer *work = context;
    const int first = index * BLOCK_ROWS;
    const mx_rows own = block_from(work, first);
    for (int row = first; row < first + own.count; row++) {
        nodes_of(work, row)[0] = (struct svm_node){0, row + 1};
        nodes_of(work, row)[work->count + 1] = (struct svm_node){-1, 0};
    }
    for (int later = first; later < work->count; later += BLOCK_ROWS) {
        const mx_rows block = block_from(work, later);
        float values[BLOCK_ROWS * BLOCK_ROWS];
        mx_kernel_table(work->kernel, mx_best_simd(), block, own, values);
        const float *value = values;
        for (int row = later; row < later + block.count; row++) {
            for (int other = first; other < first + own.count; other++, value++) {
                nodes_of(work, row)[other + 1] = (struct svm_node){other + 1, *value};
                nodes_of(work, other)[row + 1] = (struct svm_node){row + 1, *value};
            }
        }
    }
}

bool mx_svm_trainer_open(mx_rows rows, mx_kernel_type kernel, const mx_parallel *parallel,
                         mx_svm_trainer **trainer, mx_error *error) {
    const size_t count = (size_t)rows.count, width = (size_t)rows.width;
    mx_svm_trainer *work = *trainer = mx_allocate(1, sizeof *work, error);
    if (!work) return false;
    *work = (mx_svm_trainer){
        .kernel.type = kernel,
        .count = rows.count,
        .width = rows.width,
        .centre = mx_allocate(width, sizeof(float), error),
        .centred = mx_allocate(count, width * sizeof(float), error),
        .nodes = mx_allocate(count, (count + 2) * sizeof(struct svm_node), error),
    };
    if (!work->centre || !work->centred || !work->nodes) {
        mx_svm_trainer_close(work);
        *trainer = NULL;
        return false;
    }
    centre_rows(work, rows);
    mx_parallel_for(parallel, compare_block, work, (rows.count + BLOCK_ROWS - 1) / BLOCK_ROWS);
    return true;
}

void mx_svm_trainer_close(mx_svm_trainer *trainer) {
    if (!trainer) return;
    void *owned[] = {trainer->centre, trainer->centred, trainer->nodes, trainer};
    for (int i = 0; i < MX_COUNT(owned); i++) mx_free(owned[i]);
}

static void export_offsets(const struct svm_model *trained, mx_svm *svm) {
    const int classes = svm->shape.class_count;
    const double *rho = trained->rho;
    for (int i = 0; i < trained->nr_class; i++) {
        float *offsets = svm->offsets + (ptrdiff_t)trained->label[i] * classes;
        for (int other = 0; other < classes; other++) offsets[other] = 1; /* if it has no row */
        for (int j = 0; j < trained->nr_class; j++)
            offsets[trained->label[j]] = j > i ? (float)-*rho++ : 0;
    }
}

/* LIBSVM lists classes as they first appear, and the vectors class by class. */
static void export_weights(const struct svm_model *trained, mx_svm *svm) {
    const ptrdiff_t classes = svm->shape.class_count;
    for (int own = 0, vector = 0; own < trained->nr_class; own++) {
        for (int end = vector + trained->nSV[own]; vector < end; vector++) {
            svm->classes[vector] = trained->label[own];
            for (int rival = 0; rival < trained->nr_class - 1; rival++)
                svm->weights[vector * classes + trained->label[rival + (rival >= own)]] =
                    (float)fabs(trained->sv_coef[rival][vector]);
        }
    }
}

static void ignore_text(const char *text) { (void)text; }

/* LIBSVM's own probabilities stay off. It would fit them on folds drawn with rand(), which threads
 * share, and which would put a subject on both sides. */
static struct svm_model *solve(const struct svm_problem *problem, const mx_svm_question *question) {
    static atomic_bool silenced;
    if (!silenced) svm_set_print_string_function(ignore_text);
    silenced = true;

    int counts[MX_MAX_CLASSES] = {0}, present[MX_MAX_CLASSES], present_count = 0;
    for (int row = 0; row < problem->l; row++) {
        const int label = (int)problem->y[row];
        if (counts[label]++ == 0) present[present_count++] = label;
    }
    double weights[MX_MAX_CLASSES];
    for (int i = 0; i < present_count; i++)
        weights[i] = (double)problem->l / (present_count * counts[present[i]]);
    const struct svm_parameter parameters = {
        .svm_type = C_SVC,
        .kernel_type = PRECOMPUTED,
        .cache_size = CACHE_MB,
        .eps = TOLERANCE,
        .C = question->cost,
        .nr_weight = question->balances_classes ? present_count : 0,
        .weight_label = present,
        .weight = weights,
        .shrinking = 1,
    };
    return svm_train(problem, &parameters);
}

/* An SVM with no centre and no vectors yet: `rows` gets their numbers. Rows of
 * fewer than two classes give no vector, and get one of no weight, whose number is -1. */
static bool export_solution(const struct svm_model *trained, mx_svm_shape shape, int *rows,
                            mx_svm *svm, mx_error *error) {
    shape.vector_count = trained ? mx_max_int(trained->l, 1) : 1;
    if (!mx_svm_allocate(svm, shape, error)) return false;
    rows[0] = -1;
    if (!trained) return true;
    export_offsets(trained, svm);
    export_weights(trained, svm);
    for (int i = 0; i < trained->l; i++) rows[i] = (int)trained->SV[i]->value - 1;
    return true;
}

static bool fit_weights(const mx_svm_trainer *trainer, const mx_svm_question *question, int *rows,
                        mx_svm *svm, mx_error *error) {
    const size_t count = (size_t)trainer->count;
    struct svm_problem problem = {0, mx_allocate(count, sizeof(double), error),
                                  mx_allocate(count, sizeof(struct svm_node *), error)};
    bool ok = problem.y && problem.x;
    for (int row = 0; ok && row < trainer->count; row++) {
        if (question->labels[row] < 0) continue;
        problem.y[problem.l] = question->labels[row];
        problem.x[problem.l++] = nodes_of(trainer, row);
    }
    struct svm_model *trained = problem.l > 0 ? solve(&problem, question) : NULL;
    const mx_svm_shape shape = {0, trainer->width, question->class_count};
    ok = ok && export_solution(trained, shape, rows, svm, error);
    if (trained) svm_free_and_destroy_model(&trained);
    mx_free(problem.y);
    mx_free(problem.x);
    return ok;
}

bool mx_svm_trainer_fit(const mx_svm_trainer *trainer, const mx_svm_question *question, mx_svm *svm,
                        mx_error *error) {
    const ptrdiff_t width = trainer->width;
    int *rows = mx_allocate((size_t)trainer->count + 1, sizeof *rows, error);
    const bool ok = rows && fit_weights(trainer, question, rows, svm, error);
    if (ok) {
        svm->kernel = trainer->kernel;
        memcpy(svm->centre, trainer->centre, (size_t)width * sizeof(float));
    }
    for (int i = 0; ok && i < svm->shape.vector_count && rows[i] >= 0; i++)
        memcpy(svm->vectors + i * width, trainer->centred + rows[i] * width,
               (size_t)width * sizeof(float));
    mx_free(rows);
    return ok;
}

bool mx_svm_trainer_test(const mx_svm_trainer *trainer, const mx_svm_question *question,
                         float *scores, mx_error *error) {
    mx_svm svm = {0};
    int *rows = mx_allocate((size_t)trainer->count + 1, sizeof *rows, error);
    float *likeness = mx_allocate((size_t)trainer->count + 1, sizeof *likeness, error);
    float *scratch = NULL;
    if (rows && likeness && fit_weights(trainer, question, rows, &svm, error))
        scratch = mx_allocate(mx_svm_scratch_floats(&svm), sizeof *scratch, error);
    for (ptrdiff_t row = 0; scratch && row < trainer->count; row++) {
        if (question->labels[row] >= 0) continue;
        for (int i = 0; i < svm.shape.vector_count && rows[i] >= 0; i++)
            likeness[i] = (float)nodes_of(trainer, row)[rows[i] + 1].value;
        mx_svm_scores_by_likeness(&svm, likeness, scratch, scores + row * question->class_count);
    }
    const bool ok = scratch != NULL;
    void *owned[] = {rows, likeness, scratch};
    for (int i = 0; i < MX_COUNT(owned); i++) mx_free(owned[i]);
    mx_svm_free(&svm);
    return ok;
}

#else

bool mx_svm_trainer_open(mx_rows rows, mx_kernel_type kernel, const mx_parallel *parallel,
                         mx_svm_trainer **trainer, mx_error *error) {
    (void)rows, (void)kernel, (void)parallel;
    *trainer = NULL;
    return mx_svm_training_check(error);
}

void mx_svm_trainer_close(mx_svm_trainer *trainer) { (void)trainer; }

bool mx_svm_trainer_fit(const mx_svm_trainer *trainer, const mx_svm_question *question, mx_svm *svm,
                        mx_error *error) {
    (void)trainer, (void)question, (void)svm;
    return mx_svm_training_check(error);
}

bool mx_svm_trainer_test(const mx_svm_trainer *trainer, const mx_svm_question *question,
                         float *scores, mx_error *error) {
    (void)trainer, (void)question, (void)scores;
    return mx_svm_training_check(error);
}

#endif
