#include "system/file.h"

#include "base/memory.h"
#include "system/inputs.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *mx_file_open(const char *path, mx_error *error) {
    FILE *stream = fopen(path, "rb");
    struct stat status;
    if (!stream || fstat(fileno(stream), &status) != 0)
        mx_set_error(error, MX_ERROR_SYSTEM, "%s", strerror(errno));
    else if (S_ISDIR(status.st_mode))
        mx_set_error(error, MX_ERROR_INPUT, "this is a folder, where a file is needed");
    else if (mx_inputs_add(&status, error))
        return stream;
    if (stream) fclose(stream);
    mx_prefix_error(error, "%s", path);
    return NULL;
}

FILE *mx_standard_input(void) {
    struct stat status;
    mx_error ignored;
    if (fstat(STDIN_FILENO, &status) == 0) mx_inputs_add(&status, &ignored);
    return stdin;
}

int64_t mx_file_size(FILE *stream) {
    struct stat status;
    return fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

bool mx_file_seek(FILE *stream, int64_t offset, int origin) {
    return fseeko(stream, offset, origin) == 0;
}

static bool read_to_end(FILE *stream, size_t max_bytes, mx_bytes *bytes, mx_error *error) {
    enum { PIPE_BYTES = 1 << 16 };
    int64_t stated = mx_file_size(stream);
    size_t capacity = 0;
    while (stated <= (int64_t)max_bytes && bytes->size <= max_bytes) {
        /* A byte more than the file has, so that the read meets its end. */
        size_t wanted =
            bytes->size + (stated > (int64_t)bytes->size ? (size_t)stated + 1 : PIPE_BYTES);
        uint8_t *data = mx_grow(bytes->data, &capacity, wanted, 1, error);
        if (!data) return false;
        bytes->data = data;
        bytes->size += fread(data + bytes->size, 1, wanted - bytes->size, stream);
        if (ferror(stream)) return mx_fail(error, MX_ERROR_SYSTEM, "%s", strerror(errno));
        if (!feof(stream)) continue;
        if (bytes->size <= max_bytes) return true;
        break;
    }
    return mx_fail(error, MX_ERROR_LIMIT, "the file is over the limit of %.4g MiB",
                   (double)max_bytes / (1 << 20));
}

bool mx_file_read(const char *path, size_t max_bytes, mx_bytes *bytes, mx_error *error) {
    *bytes = (mx_bytes){0};
    FILE *stream = mx_file_open(path, error);
    if (!stream) return false;
    bool whole = read_to_end(stream, max_bytes, bytes, error);
    fclose(stream);
    if (whole) return true;
    mx_free(bytes->data);
    *bytes = (mx_bytes){0};
    return mx_fail_in(error, "%s", path);
}

bool mx_file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0;
}

bool mx_is_pipe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

bool mx_is_terminal(FILE *stream) { return isatty(fileno(stream)); }

bool mx_path_format(char path[MX_MAX_PATH], mx_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, MX_MAX_PATH, format, arguments);
    va_end(arguments);
    if (length >= 0 && length < MX_MAX_PATH) return true;
    return mx_fail(error, MX_ERROR_LIMIT, "a path is over the limit of %d bytes: %.80s...",
                   MX_MAX_PATH - 1, path);
}

const char *mx_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool mx_path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
