/* Where backbones' files are. A backbone's name is its file's, less ".onnx". */
#ifndef MX_BACKBONES_FILES_H
#define MX_BACKBONES_FILES_H

#include "backbones/set.h"
#include "system/file.h"

/* Both add to `paths`, which is to be freed even if they fail. Every path ends in ".onnx". */
bool mx_backbone_files_choose(mx_backbone_choice choice, mx_names *paths, mx_error *error);
/* A path for each of `wanted`, in its order. */
bool mx_backbone_files_find(const mx_backbones *wanted, mx_backbone_choice choice, mx_names *paths,
                            mx_error *error);

bool mx_backbone_name(const char *path, mx_backbone *backbone, mx_error *error);

#endif
