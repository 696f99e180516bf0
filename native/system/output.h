/* A file that appears whole or not at all: it is written under another name, then renamed. */
#ifndef MX_SYSTEM_OUTPUT_H
#define MX_SYSTEM_OUTPUT_H

#include "system/file.h"

typedef struct {
    FILE *stream; /* write here; a failed write is noticed by mx_output_commit */
    char path[MX_MAX_PATH];
    char temporary[MX_MAX_PATH]; /* opens the unfinished file again; "" for a pipe or a device */
    bool is_unnamed;             /* no folder lists that file yet */
    int ticket;                  /* for the temporary's removal on an interrupt */
} mx_output;

/* Refuses a path that is a folder or an input (see mx_file_open), or that cannot be written. Call
 * it before long work, after opening the inputs. */
bool mx_output_check(const char *path, mx_error *error);

bool mx_output_open(const char *path, mx_output *output, mx_error *error);
/* Puts the file in place. Whether or not it succeeds, the output is closed. */
bool mx_output_commit(mx_output *output, mx_error *error);
/* Leaves nothing behind. Does nothing to an output that is closed, or all zeros. */
void mx_output_discard(mx_output *output);

/* Writes a whole file in that way. */
bool mx_output_write(const char *path, const void *bytes, size_t size, mx_error *error);

#endif
