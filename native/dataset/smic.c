#include "dataset/sources.h"

#include "base/memory.h"
#include "dataset/naming.h"

#include <string.h>
#include <strings.h>

static const double ORDINARY_CAMERA_FPS = 25; /* of the editions VIS and NIR */

static bool has_folder(const char *path, const char *name) {
    size_t length = strlen(name);
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        if (strncasecmp(slash + 1, name, length) == 0 && slash[length + 1] == '/') return true;
    return false;
}

/* Whether the path ends like VIS/s1/micro/negative/s1_ne_01. */
static bool is_from_ordinary_camera(const char *path) {
    enum { LEVELS = 5 };
    const char *tail = path + strlen(path);
    for (int levels = 0; tail > path && levels < LEVELS;) levels += *--tail == '/';
    return has_folder(tail, "VIS") || has_folder(tail, "NIR");
}

static void read_folder(const char *path, const char *below_root, mx_entry *entry) {
    static const char *const LABELS[] = {"negative", "positive", "surprise"};
    entry->path = path;
    entry->clip = mx_name_of("%s", mx_path_name(path));
    if (is_from_ordinary_camera(path)) entry->fps = ORDINARY_CAMERA_FPS;
    for (int i = 0; i < MX_COUNT(LABELS); i++)
        if (has_folder(below_root, LABELS[i])) entry->label = mx_name_of("%s", LABELS[i]);
    entry->emotion = entry->label;
    mx_name subject = mx_name_of("%.*s", (int)strcspn(entry->clip.text, "_"), entry->clip.text);
    mx_error ignored;
    if (!*entry->label.text || !mx_name_entry(entry, subject.text, NULL, &ignored))
        mx_entry_fault(entry, "expected a folder such as s1/micro/negative/s1_ne_01");
}

bool mx_read_smic(const char *root, const mx_names *folders, mx_entries *entries, int *non_micro,
                  mx_error *error) {
    for (int i = 0; i < folders->count; i++) {
        const char *path = folders->names[i], *below_root = path + strlen(root);
        if (has_folder(below_root, "non_micro")) {
            (*non_micro)++;
            continue;
        }
        mx_entry *entry = mx_entries_add(entries, MX_SMIC, 0, error);
        if (!entry) return false;
        read_folder(path, below_root, entry);
    }
    return mx_entries_count(entries, MX_ENTRY_KEPT) > 0 ||
           mx_fail(error, MX_ERROR_INPUT,
                   "%s has no folder of frames such as HS/s1/micro/negative/s1_ne_01", root);
}
