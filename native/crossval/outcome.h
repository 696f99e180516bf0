/* What a finished study found: its pooled predictions, judged and written out. */
#ifndef MX_CROSSVAL_OUTCOME_H
#define MX_CROSSVAL_OUTCOME_H

#include "crossval/comparison.h"
#include "crossval/study.h"

#include <stdio.h>

typedef struct {
    mx_model teller; /* stands for the folds' models, and has no weights */
    /* The first is the study's result. With an ablation, each is a row of its table. Kernel trials
     * follow the first. */
    mx_evaluation rows[MX_MAX_NETWORKS * MX_MAX_HEADS + MX_MAX_TRIALS];
    mx_comparison comparison;
    int row_count;
} mx_study_outcome;

/* Before the study runs, to refuse columns that do not exist. Free it even if this fails. */
bool mx_outcome_prepare(const mx_study *study, const char *by_columns, mx_study_outcome *outcome,
                        mx_error *error);
/* Once every part is done. */
bool mx_outcome_judge(const mx_study *study, mx_study_outcome *outcome, mx_error *error);
void mx_outcome_free(mx_study_outcome *outcome);

void mx_outcome_print(const mx_study_outcome *outcome);
bool mx_outcome_print_json(const mx_study_outcome *outcome, mx_error *error);
void mx_outcome_write_sections(FILE *page, const mx_study_outcome *outcome);

#endif
