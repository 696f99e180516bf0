#include "system/output.h"

#include "system/clock.h"
#include "system/inputs.h"
#include "system/interrupt.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool fail_to_write(const char *path, mx_error *error) {
    return mx_fail(error, MX_ERROR_SYSTEM, "%s could not be written: %s", path, strerror(errno));
}

static bool refuse_input(const char *path, mx_error *error) {
    if (!mx_inputs_hold(path)) return true;
    return mx_fail(error, MX_ERROR_INPUT,
                   "%s is an input, and will not be overwritten; choose another name", path);
}

/* Beside the file, since a rename stays within one disk, and hidden from readers of the folder. */
static bool open_temporary(mx_output *output, mx_error *error) {
    enum { MAX_TRIES = 100 };
    const char *name = mx_path_name(output->path);
    unsigned long long tag = (unsigned long long)(mx_clock_ms() * 1e6);
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        if (!mx_path_format(output->temporary, error, "%.*s.microexpr-%llx.part",
                            (int)(name - output->path), output->path, tag++))
            return false;
        output->stream = fopen(output->temporary, "wbx");
        if (output->stream || errno != EEXIST) break;
    }
    if (!output->stream) return fail_to_write(output->path, error);
    output->ticket = mx_interrupt_remove(output->temporary);
    return true;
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
    struct stat earlier;
    /* Opening and closing a named pipe would end its reader's input. */
    if (stat(path, &earlier) == 0 && S_ISFIFO(earlier.st_mode)) return true;
    mx_output output;
    if (!mx_output_open(path, &output, error)) return false;
    mx_output_discard(&output);
    return true;
}

bool mx_output_commit(mx_output *output, mx_error *error) {
    /* If a write failed earlier, errno most likely still says why. */
    bool written = !ferror(output->stream);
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
    if (!output->temporary[0]) return;
    remove(output->temporary);
    mx_interrupt_forget(output->ticket);
}

bool mx_output_write(const char *path, const void *bytes, size_t size, mx_error *error) {
    mx_output output;
    if (!mx_output_open(path, &output, error)) return false;
    fwrite(bytes, 1, size, output.stream);
    return mx_output_commit(&output, error);
}
