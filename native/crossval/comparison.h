/* The table that holds a study's variants against each other: an ablation's networks and heads, or
 * the kernels with and without PSO. */
#ifndef MX_CROSSVAL_COMPARISON_H
#define MX_CROSSVAL_COMPARISON_H

#include "cli/json.h"
#include "scoring/evaluation.h"

#include <stdio.h>

typedef struct {
    const mx_evaluation *rows;
    int count;       /* 0 writes nothing */
    bool of_kernels; /* the rows are then in the order of train/kernel_trials.h */
} mx_comparison;

void mx_comparison_print(mx_comparison table);
void mx_comparison_write_section(FILE *page, mx_comparison table);
#if MX_HAS_JANSSON
/* Adds it to the object `result`, as mx_json_with does. */
json_t *mx_json_with_comparison(json_t *result, mx_comparison table);
#endif

#endif
