/* Finds a data set's frames, wherever they were unpacked. */
#ifndef MX_DATASET_FOLDERS_H
#define MX_DATASET_FOLDERS_H

#include "dataset/entries.h"
#include "system/file.h"

/* The path from "/", with no links in it. The file must exist. */
bool mx_real_path(const char *path, char real[MX_MAX_PATH], mx_error *error);

/* Adds the folders under `root` that hold images. Their paths start with it. */
bool mx_list_frame_folders(const char *root, mx_names *folders, mx_error *error);

/* Sets the `path` of each kept entry, or makes it faulty. It is an error if no folder is a clip, or
 * if two are the same clip. `folders` must outlive the entries. */
bool mx_find_folders(mx_entries *entries, const mx_names *folders, mx_error *error);

#endif
