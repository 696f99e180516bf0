/* What becomes of the entries: the manifest, and an account of every row. */
#ifndef MX_DATASET_OUTPUTS_H
#define MX_DATASET_OUTPUTS_H

#include "dataset/entries.h"

/* Writes the kept entries. One whose folder was not looked for gets the usual one. */
bool mx_write_manifest(const mx_entries *entries, const char *path, mx_error *error);

/* Each kept or faulty entry's note, by its row of `sheet`, on standard error. */
void mx_print_notes(const mx_entries *entries, const char *sheet);
/* Counts of what was kept, left out and found, on standard output. */
bool mx_print_account(const mx_entries *entries, const char *manifest_path, mx_error *error);

#endif
