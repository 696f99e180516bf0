/* The files that this run reads or was told of, which no output may replace. A file is known by
 * its device and inode, so under any name or link. Any thread may call these. */
#ifndef MX_SYSTEM_INPUTS_H
#define MX_SYSTEM_INPUTS_H

#include "base/error.h"

#include <sys/stat.h>

bool mx_inputs_add(const struct stat *status, mx_error *error);
/* Does nothing if there is no such file. */
bool mx_inputs_add_path(const char *path, mx_error *error);
bool mx_inputs_hold(const char *path);

#endif
