#include "system/file.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool mx_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool mx_folder_create(const char *path, mx_error *error) {
    char partial[MX_MAX_PATH];
    if (mx_is_folder(path)) return true;
    if (!mx_path_format(partial, error, "%s/", path)) return false;
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int failure = mkdir(partial, 0777) == 0 ? 0 : errno;
        /* A parent need not be visible, as under WASI, for its child to be made. */
        if (failure && !slash[1] && !mx_is_folder(partial))
            return mx_fail(error, MX_ERROR_SYSTEM, "%s: the folder could not be made: %s", path,
                           strerror(failure));
        *slash = '/';
    }
    return true;
}

static int compare_names(const void *first, const void *second) {
    return mx_name_order(*(char *const *)first, *(char *const *)second);
}

bool mx_names_add(mx_names *names, const char *name, mx_error *error) {
    char **grown =
        mx_grow(names->names, &names->capacity, (size_t)names->count + 1, sizeof *grown, error);
    if (!grown) return false;
    names->names = grown;
    size_t size = strlen(name) + 1;
    char *copy = mx_allocate(size, 1, error);
    if (!copy) return false;
    names->names[names->count++] = memcpy(copy, name, size);
    return true;
}

bool mx_folder_list(const char *path, mx_names *names, mx_error *error) {
    *names = (mx_names){0};
    DIR *folder = opendir(path);
    if (!folder) return mx_fail(error, MX_ERROR_SYSTEM, "%s: %s", path, strerror(errno));
    bool ok = true;
    while (ok) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry && errno) ok = mx_fail(error, MX_ERROR_SYSTEM, "%s: %s", path, strerror(errno));
        if (!entry) break;
        if (entry->d_name[0] != '.') ok = mx_names_add(names, entry->d_name, error);
    }
    closedir(folder);
    if (!ok) mx_names_free(names);
    if (names->count > 1)
        qsort(names->names, (size_t)names->count, sizeof *names->names, compare_names);
    return ok;
}

void mx_names_free(mx_names *names) {
    for (int index = 0; index < names->count; index++) mx_free(names->names[index]);
    mx_free(names->names);
    *names = (mx_names){0};
}
