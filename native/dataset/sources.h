/* Where entries come from. A row that cannot be used becomes a faulty entry, not an error. */
#ifndef MX_DATASET_SOURCES_H
#define MX_DATASET_SOURCES_H

#include "dataset/entries.h"
#include "system/file.h"

/* For every kind but SMIC. */
bool mx_read_coding_sheet(mx_dataset_kind kind, const char *path, mx_entries *entries,
                          mx_error *error);

/* SMIC's folders are its labels. `folders` are those of frames under `root`, and must outlive the
 * entries. `non_micro` counts the clips that SMIC gives as having no expression. */
bool mx_read_smic(const char *root, const mx_names *folders, mx_entries *entries, int *non_micro,
                  mx_error *error);

#endif
