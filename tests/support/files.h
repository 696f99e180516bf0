/* For native tests: a scratch folder to work in, and ways to make files there. */
#ifndef MX_TESTS_SUPPORT_FILES_H
#define MX_TESTS_SUPPORT_FILES_H

#include "support/test.h"

#include "base/memory.h"
#include "system/file.h"

#include <stdlib.h>
#include <unistd.h>

/* Runs a shell command, which must succeed. */
MX_PRINTF(1) static inline void shell(const char *format, ...) {
    char command[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    if (system(command) != 0) fail_msg("failed: %s", command); /* NOLINT(cert-env33-c) */
}

#define ffmpeg(...) shell("ffmpeg -nostdin -v error -y " __VA_ARGS__)

/* A group's set-up: makes an empty folder the working one. */
static inline int enter_scratch(void **state) {
    static char folder[MX_MAX_PATH];
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/microexpr-XXXXXX", parent ? parent : "/tmp");
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static inline int leave_scratch(void **state) {
    shell("rm -r '%s'", (const char *)*state);
    return 0;
}

static inline void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *stream = fopen(path, "wb");
    if (!stream) abort();
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

static inline void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

static inline mx_bytes read_bytes(const char *path) {
    mx_bytes file;
    assert_ok(mx_file_read(path, 1 << 26, &file, &error));
    return file;
}

static inline void assert_file_holds(const char *path, const char *text) {
    mx_bytes file = read_bytes(path);
    assert_string_equal((const char *)file.data, text);
    mx_free(file.data);
}

/* Ends a test program whose feature this build lacks. */
static inline int skip_without(const char *library) {
    printf("skipped: this build has no %s\n", library);
    return 0;
}

#endif
