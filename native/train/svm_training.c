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

#if MX_HAS_LIBSVM
#include <svm.h>

static const double TOLERANCE = 1e-3, CACHE_MB = 100; /* LIBSVM's own defaults */
/* Rows that are compared with all others together, and so stay in the processor's cache. */
enum { BLOCK_ROWS = 32 };

/* LIBSVM is handed the kernel's values, not the rows: it lacks the rational quadratic, and computes
 * the others without vector instructions. */
typedef struct {
    mx_kernel kernel;
    float *centre, *centred;
    struct svm_node *nodes;
    struct svm_problem problem;
} workspace;

static bool allocate(workspace *work, mx_rows rows, mx_error *error) {
    const size_t count = (size_t)rows.count, width = (size_t)rows.width;
    work->centre = mx_allocate(width, sizeof(float), error);
    work->centred = mx_allocate(count, width * sizeof(float), error);
    work->nodes = mx_allocate(count, (count + 2) * sizeof(struct svm_node), error);
    work->problem = (struct svm_problem){rows.count, mx_allocate(count, sizeof(double), error),
                                         mx_allocate(count, sizeof(struct svm_node *), error)};
    return work->centre && work->centred && work->nodes && work->problem.y && work->problem.x;
}

static void release(const workspace *work) {
    void *owned[] = {work->centre, work->centred, work->nodes, work->problem.y, work->problem.x};
    for (int i = 0; i < MX_COUNT(owned); i++) mx_free(owned[i]);
}

static void centre_rows(workspace *work, mx_rows rows) {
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

/* A row of the problem is its number from 1, its kernel with every row, and an end mark. */
static void pose_problem(workspace *work, const mx_svm_rows *rows) {
    const int count = rows->features.count, width = rows->features.width;
    struct svm_node **table = work->problem.x;
    for (int row = 0; row < count; row++) {
        work->problem.y[row] = rows->labels[row];
        table[row] = work->nodes + (ptrdiff_t)row * (count + 2);
        table[row][0] = (struct svm_node){0, row + 1};
        table[row][count + 1] = (struct svm_node){-1, 0};
    }
    for (int first = 0; first < count; first += BLOCK_ROWS) {
        const mx_rows block = {work->centred + (ptrdiff_t)first * width,
                               mx_min_int(BLOCK_ROWS, count - first), width};
        for (int row = first; row < count; row++) {
            float values[BLOCK_ROWS];
            mx_kernel_values(work->kernel, mx_best_simd(), work->centred + (ptrdiff_t)row * width,
                             block, values);
            for (int i = 0; i < block.count; i++) {
                table[row][first + i + 1] = (struct svm_node){first + i + 1, values[i]};
                table[first + i][row + 1] = (struct svm_node){row + 1, values[i]};
            }
        }
    }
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
static void export_vectors(const struct svm_model *trained, const workspace *work, mx_svm *svm) {
    const ptrdiff_t width = svm->shape.feature_count, classes = svm->shape.class_count;
    for (int own = 0, vector = 0; own < trained->nr_class; own++) {
        for (int end = vector + trained->nSV[own]; vector < end; vector++) {
            memcpy(svm->vectors + vector * width,
                   work->centred + (trained->sv_indices[vector] - 1) * width,
                   (size_t)width * sizeof(float));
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
static struct svm_model *solve(const workspace *work, const mx_svm_rows *rows, float cost) {
    static atomic_bool silenced;
    if (!silenced) svm_set_print_string_function(ignore_text);
    silenced = true;

    int counts[MX_MAX_CLASSES] = {0}, present[MX_MAX_CLASSES], present_count = 0;
    for (int row = 0; row < rows->features.count; row++)
        if (counts[rows->labels[row]]++ == 0) present[present_count++] = rows->labels[row];
    double weights[MX_MAX_CLASSES];
    for (int i = 0; i < present_count; i++)
        weights[i] = (double)rows->features.count / (present_count * counts[present[i]]);
    const struct svm_parameter parameters = {
        .svm_type = C_SVC,
        .kernel_type = PRECOMPUTED,
        .cache_size = CACHE_MB,
        .eps = TOLERANCE,
        .C = cost,
        .nr_weight = rows->balances_classes ? present_count : 0,
        .weight_label = present,
        .weight = weights,
        .shrinking = 1,
    };
    return svm_train(&work->problem, &parameters);
}

bool mx_train_svm(const mx_svm_rows *rows, mx_svm_settings settings, mx_svm *svm, mx_error *error) {
    workspace work = {.kernel.type = settings.kernel};
    bool ok = allocate(&work, rows->features, error);
    if (ok) {
        centre_rows(&work, rows->features);
        pose_problem(&work, rows);
        struct svm_model *trained = solve(&work, rows, settings.cost);
        /* Rows of a single class give no vector, and get one of no weight. */
        mx_svm_shape shape = {mx_max_int(trained->l, 1), rows->features.width, rows->class_count};
        ok = mx_svm_allocate(svm, shape, error);
        if (ok) {
            svm->kernel = work.kernel;
            memcpy(svm->centre, work.centre, (size_t)shape.feature_count * sizeof(float));
            export_offsets(trained, svm);
            export_vectors(trained, &work, svm);
        }
        svm_free_and_destroy_model(&trained);
    }
    release(&work);
    return ok;
}

#else

bool mx_train_svm(const mx_svm_rows *rows, mx_svm_settings settings, mx_svm *svm, mx_error *error) {
    (void)rows, (void)settings, (void)svm;
    return mx_svm_training_check(error);
}

#endif
