#include "learn/svm.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "learn/svm_kernels.h"

#include <math.h>
#include <string.h>

/* A polynomial's decisions have no bound, and their exponential must stay finite. */
static const float MOST_LOG_ODDS = 30;

const char *mx_kernel_name(mx_kernel_type type) {
    static const char *const names[MX_KERNEL_COUNT] = {"gaussian", "linear", "quadratic", "cubic",
                                                       "rational"};
    return names[type];
}

static float finish_kernel(mx_kernel_type type, float scaled) {
    float raised = scaled + 1;
    switch (type) {
    case MX_KERNEL_GAUSSIAN:
        return expf(-scaled);
    case MX_KERNEL_QUADRATIC:
        return raised * raised;
    case MX_KERNEL_CUBIC:
        return raised * raised * raised;
    case MX_KERNEL_RATIONAL:
        return 1 / raised;
    default:
        return scaled;
    }
}

void mx_kernel_table(mx_kernel kernel, mx_simd simd, mx_rows rows, mx_rows others, float *values) {
    const mx_svm_kernels *kernels = MX_PICK_KERNELS(mx_svm_kernels, simd);
    bool by_distance = kernel.type == MX_KERNEL_GAUSSIAN || kernel.type == MX_KERNEL_RATIONAL;
    (by_distance ? kernels->squared_distances : kernels->dots)(rows, others, values);
    for (int i = 0; i < rows.count * others.count; i++)
        values[i] = finish_kernel(kernel.type, kernel.gamma * values[i]);
}

bool mx_svm_allocate(mx_svm *svm, mx_svm_shape shape, mx_error *error) {
    *svm = (mx_svm){0};
    if (shape.vector_count < 1 || shape.feature_count < 1 || shape.class_count < 2 ||
        shape.class_count > MX_MAX_CLASSES)
        return mx_fail(error, MX_ERROR_INPUT,
                       "an SVM of %d vectors, %d features and %d classes is impossible",
                       shape.vector_count, shape.feature_count, shape.class_count);
    const size_t vectors = (size_t)shape.vector_count, features = (size_t)shape.feature_count;
    const size_t classes = (size_t)shape.class_count;
    svm->shape = shape;
    svm->centre = mx_allocate(features, sizeof(float), error);
    svm->vectors = svm->centre ? mx_allocate(vectors, features * sizeof(float), error) : NULL;
    svm->classes = mx_allocate(vectors, sizeof(int32_t), error);
    svm->weights = mx_allocate(vectors, classes * sizeof(float), error);
    svm->offsets = mx_allocate(classes, classes * sizeof(float), error);
    if (svm->vectors && svm->classes && svm->weights && svm->offsets) return true;
    mx_svm_free(svm);
    return false;
}

void mx_svm_free(mx_svm *svm) {
    void *owned[] = {svm->centre, svm->vectors, svm->classes, svm->weights, svm->offsets};
    for (int i = 0; i < MX_COUNT(owned); i++) mx_free(owned[i]);
    *svm = (mx_svm){0};
}

static bool all_finite(const float *values, int rows, int width) {
    for (ptrdiff_t i = 0; i < (ptrdiff_t)rows * width; i++)
        if (!isfinite(values[i])) return false;
    return true;
}

bool mx_svm_check(const mx_svm *svm, mx_error *error) {
    const mx_svm_shape shape = svm->shape;
    if (!(svm->kernel.gamma > 0))
        return mx_fail(error, MX_ERROR_INPUT, "expected a kernel's gamma above 0, got %g",
                       svm->kernel.gamma);
    for (int i = 0; i < shape.vector_count; i++)
        if (svm->classes[i] < 0 || svm->classes[i] >= shape.class_count)
            return mx_fail(error, MX_ERROR_INPUT,
                           "support vector %d has a class that is not among the %d", i,
                           shape.class_count);
    return (all_finite(svm->centre, 1, shape.feature_count) &&
            all_finite(svm->vectors, shape.vector_count, shape.feature_count) &&
            all_finite(svm->weights, shape.vector_count, shape.class_count) &&
            all_finite(svm->offsets, shape.class_count, shape.class_count)) ||
           mx_fail(error, MX_ERROR_INPUT, "the SVM holds a number that is not finite");
}

size_t mx_svm_scratch_floats(const mx_svm *svm) {
    const size_t classes = (size_t)svm->shape.class_count;
    return classes * classes + (size_t)svm->shape.feature_count + (size_t)svm->shape.vector_count;
}

/* It leaves the start of `scratch` for the decisions. */
static const float *liken(const mx_svm *svm, mx_simd simd, const float *row, float *scratch) {
    const mx_svm_shape shape = svm->shape;
    float *centred = scratch + (ptrdiff_t)shape.class_count * shape.class_count;
    float *likeness = centred + shape.feature_count;
    for (int i = 0; i < shape.feature_count; i++) centred[i] = row[i] - svm->centre[i];
    mx_kernel_values(svm->kernel, simd, centred,
                     (mx_rows){svm->vectors, shape.vector_count, shape.feature_count}, likeness);
    return likeness;
}

static const float *weigh(const mx_svm *svm, const float *likeness, float *pairs) {
    const mx_svm_shape shape = svm->shape;
    const ptrdiff_t classes = shape.class_count;
    memcpy(pairs, svm->offsets, (size_t)(classes * classes) * sizeof *pairs);
    for (int vector = 0; vector < shape.vector_count; vector++)
        for (int other = 0; other < classes; other++)
            pairs[svm->classes[vector] * classes + other] +=
                svm->weights[vector * classes + other] * likeness[vector];
    for (int first = 0; first < classes; first++) {
        for (int second = 0; second <= first; second++) {
            float lead = pairs[first * classes + second] - pairs[second * classes + first];
            pairs[first * classes + second] = lead;
            pairs[second * classes + first] = -lead;
        }
    }
    return pairs;
}

const float *mx_svm_decide(const mx_svm *svm, mx_simd simd, const float *row, float *scratch) {
    return weigh(svm, liken(svm, simd, row, scratch), scratch);
}

void mx_svm_scores(const mx_svm *svm, mx_simd simd, const float *row, float *scratch,
                   float *scores) {
    mx_svm_scores_by_likeness(svm, liken(svm, simd, row, scratch), scratch, scores);
}

/* The logarithm of the probability that Price, Knerr, Personnaz and Dreyfus (1994) draw from the
 * odds of each pair: p_i = 1 / sum over j of (p_j / p_i). */
void mx_svm_scores_by_likeness(const mx_svm *svm, const float *likeness, float *scratch,
                               float *scores) {
    const float *decision = weigh(svm, likeness, scratch);
    for (int label = 0; label < svm->shape.class_count; label++) {
        float odds_against = 0;
        for (int other = 0; other < svm->shape.class_count; other++, decision++)
            odds_against +=
                expf(-mx_clamp(MX_DECISION_SLOPE * *decision, -MOST_LOG_ODDS, MOST_LOG_ODDS));
        scores[label] = -logf(odds_against);
    }
}
