/* One person under two spellings would be two subjects, and so in training and in testing. One
 * label under two would be two classes. */
#ifndef MX_IO_SPELLING_H
#define MX_IO_SPELLING_H

#include "io/manifest.h"

/* Refuses subjects or data sets that differ only in accents, punctuation, leading zeros or the
 * width of their letters, and a subject whose data set is blank in only some rows. The message
 * names both rows. */
bool mx_check_spelling(const mx_manifest *manifest, mx_error *error);
/* Warns of labels that differ only in those ways, or in a last "s". They are not refused, as "a+"
 * and "a-" may well be two. */
bool mx_warn_of_alike_labels(const mx_manifest *manifest, mx_error *error);

#endif
