/* What the SVMs of the methods flow-svm, fused and cnn-pso-svm see of clips. */
#ifndef MX_TRAIN_SVM_TABLE_H
#define MX_TRAIN_SVM_TABLE_H

#include "train/feature_table.h"

/* It leaves room for a copy of each. */
enum { MX_MAX_SVM_CLIPS = MX_MAX_SVM_ROWS / 2 };

/* Marks the stage's examples of classes, or a sample of them if they are too many for an SVM, and
 * returns how many it left out. If the recipe balances classes, the sample thins the largest. */
int mx_mark_svm_clips(const mx_stage *stage, const mx_outputs *outputs, bool *chosen);
/* Copies of those. Their items are for mx_free. */
bool mx_choose_svm_clips(const mx_stage *stage, const mx_outputs *outputs, mx_examples *clips,
                         mx_error *error);

/* `source` is MX_EXPERT_FLOW, or MX_EXPERT_FEATURES: the network's or the backbones'. */
typedef struct {
    mx_expert source;
    bool with_copies; /* the mirror images or the rotations that the recipe trains on */
} mx_table_kind;

/* Of the stage's examples. Free the table even if this fails. */
bool mx_make_svm_table(const mx_stage *stage, const mx_outputs *outputs, mx_table_kind kind,
                       mx_feature_table *table, mx_error *error);

/* Adds to the names in `small` the classes that rotation fills among these examples. */
bool mx_list_small_classes(mx_examples examples, mx_outputs *small, mx_error *error);

#endif
