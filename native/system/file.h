/* Files and folders. Every error here names its path. */
#ifndef MX_SYSTEM_FILE_H
#define MX_SYSTEM_FILE_H

#include "base/error.h"

#include <stdio.h>

enum { MX_MAX_PATH = 4096 };

typedef struct {
    uint8_t *data; /* free it with mx_free; a zero byte follows the last one */
    size_t size;
} mx_bytes;

/* Opens a file to read it, and remembers it as an input, which no output may replace. */
FILE *mx_file_open(const char *path, mx_error *error);
/* Standard input, remembered in the same way. */
FILE *mx_standard_input(void);
/* Reads a whole file, and refuses one over `max_bytes`. */
bool mx_file_read(const char *path, size_t max_bytes, mx_bytes *bytes, mx_error *error);
bool mx_file_exists(const char *path);
/* A named pipe, which can be opened only once. */
bool mx_is_pipe(const char *path);
/* In bytes; -1 for a pipe or a device. */
int64_t mx_file_size(FILE *stream);
/* As fseek, for files of any size. */
bool mx_file_seek(FILE *stream, int64_t offset, int origin);
bool mx_is_terminal(FILE *stream);

/* Formats a path, and refuses one that is too long. */
MX_PRINTF(3) bool mx_path_format(char path[MX_MAX_PATH], mx_error *error, const char *format, ...);
/* The part after the last slash. */
const char *mx_path_name(const char *path);
/* `extension` is such as ".flo". Letter case is ignored. */
bool mx_path_has_extension(const char *path, const char *extension);

typedef struct {
    char **names;
    int count;
    size_t capacity;
} mx_names;

bool mx_is_folder(const char *path);
/* Makes a folder and its parents, where they are missing. */
bool mx_folder_create(const char *path, mx_error *error);
/* As strcmp, in numeric order and whatever the letter case: img2 comes before IMG10. */
int mx_name_order(const char *first, const char *second);
/* Lists the names that do not start with a dot, in that order. */
bool mx_folder_list(const char *path, mx_names *names, mx_error *error);
/* Appends a copy. */
bool mx_names_add(mx_names *names, const char *name, mx_error *error);
void mx_names_free(mx_names *names);

#endif
