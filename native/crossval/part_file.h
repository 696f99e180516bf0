/* A finished part of a study, as a file in the job's checkpoint folder. */
#ifndef MX_CROSSVAL_PART_FILE_H
#define MX_CROSSVAL_PART_FILE_H

#include "crossval/study.h"

bool mx_part_write(const mx_study *study, int part, mx_error *error);
/* Does nothing if there is no such file. Refuses one that is damaged, or of another study. */
bool mx_part_read(mx_study *study, int part, mx_error *error);

#endif
