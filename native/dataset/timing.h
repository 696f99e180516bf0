/* Holds the frame numbers of kept entries to the frames in their folders. */
#ifndef MX_DATASET_TIMING_H
#define MX_DATASET_TIMING_H

#include "dataset/entries.h"

/* Moves each number to a frame that exists, with a note. An entry with none gets its whole folder.
 * One whose frames are elsewhere becomes faulty. */
bool mx_fit_to_frames(mx_entries *entries, mx_error *error);

/* Then finds the missing apexes, as `analyze --single` does. */
bool mx_find_apexes(mx_entries *entries, int threads, mx_error *error);

#endif
