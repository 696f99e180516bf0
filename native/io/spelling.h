/* One person under two spellings would be two subjects, and so in training and in testing. */
#ifndef MX_IO_SPELLING_H
#define MX_IO_SPELLING_H

#include "io/manifest.h"

/* Refuses subjects or data sets that differ only in accents, punctuation, leading zeros or the
 * width of their letters. The message names both rows. */
bool mx_check_spelling(const mx_manifest *manifest, mx_error *error);

#endif
