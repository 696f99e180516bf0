/* The field's standard subsets: sets of classes, and the clips of the MEGC2019 composite. */
#ifndef MX_DATASET_SELECTION_H
#define MX_DATASET_SELECTION_H

#include "dataset/entries.h"

/* `classes` is one of a kind's standard sets. An event of another class stays in its recording, as
 * "unclassed", so that finding it is no false alarm. */
void mx_map_classes(mx_entries *entries, const char *classes);

/* Keeps the entries that are in the MEGC2019 `list`, with its labels. Listed clips of this kind
 * that the entries lack are counted in `absent`. */
bool mx_keep_listed(mx_entries *entries, mx_dataset_kind kind, const mx_entries *list, int *absent,
                    mx_error *error);

/* Gives the `list`'s clips of this kind the frame numbers and action units of their own `sheet`. */
bool mx_copy_coding(mx_entries *list, mx_dataset_kind kind, const mx_entries *sheet,
                    mx_error *error);

#endif
