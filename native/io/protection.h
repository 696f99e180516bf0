/* Makes inputs of files that a run was told of, so that no output replaces one that it opens late
 * or never, such as a frame after the apex. */
#ifndef MX_IO_PROTECTION_H
#define MX_IO_PROTECTION_H

#include "io/manifest.h"

/* A file, or the frames in a folder. */
bool mx_protect_input(const char *path, mx_error *error);
/* Every clip and landmark file. */
bool mx_protect_rows(const mx_manifest *manifest, mx_error *error);

#endif
