/* The receiver operating characteristic of one class against the others. */
#ifndef MX_LEARN_ROC_H
#define MX_LEARN_ROC_H

#include "microexpr.h"

enum { MX_ROC_POINTS = 201 }; /* finer than a page can show */

typedef struct {
    float score; /* higher says positive */
    bool positive;
} mx_scored;

typedef struct {
    /* The chance that a positive outscores a negative, where a tie counts half. It is NaN unless
     * there are both, and the curve is then all zeros. */
    double area;
    /* At false-positive rates that go evenly from 0 to 1. The area is exact, not from these. */
    float recall[MX_ROC_POINTS];
} mx_roc;

/* Reorders the items. */
void mx_roc_measure(mx_scored *items, int count, mx_roc *roc);

#endif
