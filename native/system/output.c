#define _GNU_SOURCE /* for O_TMPFILE */
#include "system/output.h"

#include "system/clock.h"
#include "system/inputs.h"
#include "system/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(const char *path, mx_error *error) {
    return mx_fail(error, MX_ERROR_SYSTEM, "%s could not be written: %s", path, strerror(errno));
}

static bool refuse_input(const char *path, mx_error *error) {
    if (!mx_inputs_hold(path)) return true;
    return mx_fail(error, MX_ERROR_INPUT,
                   "%s is an input, and will not be overwritten; choose another name", path);
}

static int folder_length(const char *path) { return (int)(mx_path_name(path) - path); }

/* Linux can open a file that has no name until it is whole, so that even a kill leaves nothing.
 * Not every kind of disk allows it. */
static bool open_unnamed(mx_output *output) {
#ifdef O_TMPFILE
    char folder[MX_MAX_PATH + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(output->path), output->path);
    int file = open(folder, O_TMPFILE | O_WRONLY, 0666);
    if (file < 0) return false;
    snprintf(output->temporary, sizeof output->temporary, "/proc/self/fd/%d", file);
    output->stream = access(output->temporary, W_OK) == 0 ? fdopen(file, "wb") : NULL;
    if (!output->stream) close(file);
#endif
    return output->is_unnamed = output->stream != NULL;
}

static bool create_as(mx_output *output, const char *name) {
#ifdef O_TMPFILE
    if (output->is_unnamed)
        return linkat(AT_FDCWD, output->temporary, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
#endif
    return (output->stream = fopen(name, "wbx")) != NULL;
}

/* Beside the file, since a rename stays within one disk, and hidden from readers of the folder. */
static bool name_temporary(mx_output *output, mx_error *error) {
    enum { MAX_TRIES = 100 };
    char name[MX_MAX_PATH];
    unsigned long long tag = (unsigned long long)(mx_clock_ms() * 1e6);
    for (int tries = 1;; tries++) {
        if (!mx_path_format(name, error, "%.*s.microexpr-%llx.part", folder_length(output->path),
                            output->path, tag++))
            return false;
        if (create_as(output, name)) break;
        if (errno != EEXIST || tries == MAX_TRIES) return fail_to_write(output->path, error);
    }
    snprintf(output->temporary, sizeof output->temporary, "%s", name);
    output->is_unnamed = false;
    output->ticket = mx_interrupt_remove(name);
    return true;
}

static bool open_temporary(mx_output *output, mx_error *error) {
    return open_unnamed(output) || name_temporary(output, error);
}

/* A link stays a link, and a private file stays private. WASI has neither call. */
static bool open_replacement(mx_output *output, const struct stat *earlier, mx_error *error) {
#ifdef __wasi__
    (void)earlier;
    return open_temporary(output, error);
#else
    char *target = realpath(output->path, NULL);
    if (!target) return fail_to_write(output->path, error);
    bool opened =
        mx_path_format(output->path, error, "%s", target) && open_temporary(output, error);
    free(target);
    if (opened) fchmod(fileno(output->stream), earlier->st_mode & 0777);
    return opened;
#endif
}

bool mx_output_open(const char *path, mx_output *output, mx_error *error) {
    output->stream = NULL;
    output->temporary[0] = '\0';
    output->is_unnamed = false;
    if (!mx_path_format(output->path, error, "%s", path)) return false;
    struct stat earlier;
    if (stat(path, &earlier) != 0) return open_temporary(output, error);
    if (S_ISDIR(earlier.st_mode))
        return mx_fail(error, MX_ERROR_INPUT, "%s is a folder; name a file to write", path);
    if (S_ISREG(earlier.st_mode))
        return refuse_input(path, error) && open_replacement(output, &earlier, error);
    /* A pipe or a device, such as /dev/null, is written to and never replaced. */
    output->stream = fopen(path, "wb");
    return output->stream || fail_to_write(path, error);
}

bool mx_output_check(const char *path, mx_error *error) {
    /* Opening and closing it would end its reader's input. */
    if (mx_is_pipe(path)) return true;
    mx_output output;
    if (!mx_output_open(path, &output, error)) return false;
    mx_output_discard(&output);
    return true;
}

bool mx_output_commit(mx_output *output, mx_error *error) {
    /* If a write failed earlier, errno most likely still says why. */
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (output->is_unnamed &&
        !(written ? name_temporary(output, error) : fail_to_write(output->path, error))) {
        mx_output_discard(output);
        return false;
    }
    written = fclose(output->stream) == 0 && written;
    output->stream = NULL;
    if (!written) fail_to_write(output->path, error);
    if (!output->temporary[0]) return written;
    written = written && refuse_input(output->path, error) &&
              (rename(output->temporary, output->path) == 0 || fail_to_write(output->path, error));
    if (!written) remove(output->temporary);
    mx_interrupt_forget(output->ticket);
    return written;
}

void mx_output_discard(mx_output *output) {
    if (!output->stream) return;
    fclose(output->stream);
    output->stream = NULL;
    if (!output->temporary[0] || output->is_unnamed) return;
    remove(output->temporary);
    mx_interrupt_forget(output->ticket);
}

bool mx_output_write(const char *path, const void *bytes, size_t size, mx_error *error) {
    mx_output output;
    if (!mx_output_open(path, &output, error)) return false;
    fwrite(bytes, 1, size, output.stream);
    return mx_output_commit(&output, error);
}
