/* Min-max scaling, and the choice of the features that a classifier sees. */
#ifndef MX_LEARN_SELECTION_H
#define MX_LEARN_SELECTION_H

#include "learn/svm.h"

enum { MX_MAX_SELECTION_WIDTH = 1 << 16, MX_MAX_PSO_ITERATIONS = 500 };

/* The best fitness that a search had found after each iteration. It plays no part in a result. */
typedef struct {
    int iterations; /* 0 if there was no search */
    float fitness[MX_MAX_PSO_ITERATIONS];
} mx_convergence;

/* All zeros leaves rows as they are. */
typedef struct {
    int width, count;    /* of a row before and after */
    int32_t *kept;       /* the place of each in the whole row, in rising order */
    float *lows, *gains; /* a kept value becomes (value - low) x gain */
    mx_convergence convergence;
} mx_selection;

/* All zeros but for the sizes. Refuses impossible ones. */
bool mx_selection_allocate(mx_selection *selection, int width, int count, mx_error *error);
void mx_selection_free(mx_selection *selection);
/* Refuses features that do not exist and numbers that are not finite. */
bool mx_selection_check(const mx_selection *selection, mx_error *error);

/* Keeps every feature, and brings its range over `rows` to 0..1. A constant one becomes 0. */
bool mx_fit_scaling(mx_rows rows, mx_simd simd, mx_selection *selection, mx_error *error);
/* Drops those of its features whose flag is 0. */
void mx_selection_narrow(mx_selection *selection, const uint8_t *flags);

/* How many values mx_select leaves of `width`. */
static inline int mx_selected_count(const mx_selection *selection, int width) {
    return selection->kept ? selection->count : width;
}
/* Returns `selected`, which may be `row`; or `row` itself, if the selection is all zeros. */
const float *mx_select(const mx_selection *selection, const float *row, float *selected);

#endif
