/* A support vector machine, evaluated as LIBSVM does: a decision for each pair of classes. */
#ifndef MX_LEARN_SVM_H
#define MX_LEARN_SVM_H

#include "base/error.h"

typedef enum {
    MX_KERNEL_GAUSSIAN,  /* exp(-gamma |a - b|^2) */
    MX_KERNEL_LINEAR,    /* gamma a.b */
    MX_KERNEL_QUADRATIC, /* (gamma a.b + 1)^2 */
    MX_KERNEL_CUBIC,     /* (gamma a.b + 1)^3 */
    MX_KERNEL_RATIONAL,  /* the rational quadratic, 1 / (1 + gamma |a - b|^2) */
    MX_KERNEL_COUNT,
} mx_kernel_type;

const char *mx_kernel_name(mx_kernel_type type);

typedef struct {
    mx_kernel_type type;
    float gamma;
} mx_kernel;

/* Rows that follow each other. */
typedef struct {
    const float *values;
    int count, width;
} mx_rows;

/* The kernel of each row with each of `others`, as [row][other]. A value does not depend on its
 * place in the table. */
void mx_kernel_table(mx_kernel kernel, mx_simd simd, mx_rows rows, mx_rows others, float *values);

static inline void mx_kernel_values(mx_kernel kernel, mx_simd simd, const float *row,
                                    mx_rows others, float *values) {
    mx_kernel_table(kernel, simd, (mx_rows){row, 1, others.width}, others, values);
}

typedef struct {
    int vector_count, feature_count, class_count;
} mx_svm_shape;

/* The evidence for class i against class j is `offsets[i][j]`, plus the kernel with each vector of
 * class i times that vector's weight against j. */
typedef struct {
    mx_svm_shape shape;
    mx_kernel kernel;
    float *centre; /* taken from a row first; the vectors have lost it already */
    float *vectors;
    int32_t *classes; /* of each vector */
    float *weights;   /* [vector][class] */
    float *offsets;   /* [class][class] */
} mx_svm;

/* All zeros but for the shape. Refuses an impossible one. */
bool mx_svm_allocate(mx_svm *svm, mx_svm_shape shape, mx_error *error);
void mx_svm_free(mx_svm *svm);
/* Refuses vectors of classes that do not exist and numbers that are not finite. */
bool mx_svm_check(const mx_svm *svm, mx_error *error);

/* Log odds for each unit of a decision, so that a clip on the margin wins its pair 88 % of the
 * time. A temperature can undo a wrong guess, except in how three or more classes are ranked. */
static const float MX_DECISION_SLOPE = 2;

/* How many floats of scratch memory the next three need. */
size_t mx_svm_scratch_floats(const mx_svm *svm);
/* Returns the decisions as [class][class], in `scratch`: the evidence for the first against the
 * second, less that for the second against the first. */
const float *mx_svm_decide(const mx_svm *svm, mx_simd simd, const float *row, float *scratch);
/* A score for each class, whose softmax at a fitted temperature is its probability. */
void mx_svm_scores(const mx_svm *svm, mx_simd simd, const float *row, float *scratch,
                   float *scores);
/* The same for a row whose kernel with each vector is known. It needs no centre and no vectors. */
void mx_svm_scores_by_likeness(const mx_svm *svm, const float *likeness, float *scratch,
                               float *scores);

#endif
