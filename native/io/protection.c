#include "io/protection.h"

#include "io/image.h"
#include "system/file.h"
#include "system/inputs.h"

/* A folder that cannot be listed is left for its reader to report. */
static bool protect_frames(const char *folder, mx_error *error) {
    mx_names names;
    if (!mx_image_list(folder, &names, error)) return error->status != MX_ERROR_MEMORY;
    bool ok = true;
    for (int i = 0; ok && i < names.count; i++) {
        char path[MX_MAX_PATH];
        ok = mx_path_format(path, error, "%s/%s", folder, names.names[i]) &&
             mx_inputs_add_path(path, error);
    }
    mx_names_free(&names);
    return ok;
}

/* The folder itself is noted too, so that it is listed once however many rows name it. */
bool mx_protect_input(const char *path, mx_error *error) {
    return mx_inputs_hold(path) || (mx_inputs_add_path(path, error) &&
                                    (!mx_is_folder(path) || protect_frames(path, error)));
}

bool mx_protect_rows(const mx_manifest *manifest, mx_error *error) {
    for (int i = 0; i < manifest->count; i++) {
        const mx_manifest_row *row = &manifest->rows[i];
        if (!mx_protect_input(row->path, error) ||
            (row->landmarks && !mx_protect_input(row->landmarks, error)))
            return false;
    }
    return true;
}
