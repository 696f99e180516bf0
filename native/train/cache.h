/* Observations on disk, one file each, named by a hash of all that decides them: the bytes of the
 * clip and its landmarks, the row's frame numbers and rate, the preprocessing, the code and
 * the instruction set. */
#ifndef MX_TRAIN_CACHE_H
#define MX_TRAIN_CACHE_H

#include "io/manifest.h"
#include "system/file.h"
#include "train/packed.h"

/* Changes with any source of the core or of the readers, and with the face finder's weights. */
extern const char mx_code_digest[];

/* The last row whose files a thread has hashed, so that a recording's rows need that only once.
 * It starts as all zeros. */
typedef struct {
    const mx_manifest_row *row;
    uint64_t hash;
} mx_hashed_files;

bool mx_cache_path(const char *folder, const mx_manifest_row *row, mx_preprocessing preprocessing,
                   mx_hashed_files *last, char path[MX_MAX_PATH], mx_error *error);
/* False if the entry is missing or damaged. */
bool mx_cache_read(const char *path, mx_packed *packed);
bool mx_cache_write(const char *path, const mx_packed *packed, mx_error *error);

#endif
