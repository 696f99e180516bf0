/* One thread's open inputs. A row goes on where an earlier one of its recording stopped, so rows
 * that are taken in order cost one pass through it, and not one each. */
#ifndef MX_CLIPS_READERS_H
#define MX_CLIPS_READERS_H

#include "io/manifest.h"
#include "io/reader.h"

/* So many rows may overlap before one has to start its recording over. Each takes a decoder. */
enum { MX_MOST_READERS = 4 };

/* It starts as all zeros. */
typedef struct {
    const mx_manifest_row *row; /* the last; all the readers are of its files, at its rate */
    mx_reader *items[MX_MOST_READERS];
    int count;
} mx_readers;

/* Whether the last row was of the same recording. */
bool mx_readers_hold(const mx_readers *readers, const mx_manifest_row *row);
/* The reader stays theirs. If it fails later, close them all. NULL on failure. */
mx_reader *mx_readers_get(mx_readers *readers, const mx_manifest_row *row,
                          const mx_reader_settings *settings, mx_error *error);
void mx_readers_close(mx_readers *readers);

#endif
