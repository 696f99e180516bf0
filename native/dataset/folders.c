#include "dataset/folders.h"

#include "base/memory.h"
#include "dataset/index.h"
#include "io/image.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_LEVELS = 8, MOST_FOLDERS = 100000 }; /* they end a loop of links */

bool mx_real_path(const char *path, char real[MX_MAX_PATH], mx_error *error) {
    char *found = realpath(path, NULL);
    if (!found) return mx_fail(error, MX_ERROR_SYSTEM, "%s: %s", path, strerror(errno));
    bool ok = mx_path_format(real, error, "%s", found);
    free(found);
    return ok;
}

/* These repeat the clips' names: from SMIC's two slow cameras, CAS(ME)^3's depth camera, and a zip
 * file made on a Mac. To use one, give it as the root. */
static bool is_side_folder(const char *name) {
    static const char *const NAMES[] = {"VIS", "NIR", "depth", "__MACOSX"};
    for (int i = 0; i < MX_COUNT(NAMES); i++)
        if (strcasecmp(name, NAMES[i]) == 0) return true;
    return false;
}

/* Adds the folder's subfolders to `below`, and the folder itself to `found` if it is a clip. */
static bool look_into(const char *folder, mx_names *below, mx_names *found, mx_error *error) {
    mx_names names;
    if (!mx_folder_list(folder, &names, error)) return false;
    int images = 0, before = below->count;
    bool ok = true;
    for (int i = 0; ok && i < names.count; i++) {
        char path[MX_MAX_PATH];
        if (mx_is_image_name(names.names[i]))
            images++;
        else if (!is_side_folder(names.names[i]))
            ok = mx_path_format(path, error, "%s/%s", folder, names.names[i]) &&
                 (!mx_is_folder(path) || mx_names_add(below, path, error));
    }
    mx_names_free(&names);
    /* A picture beside other folders is a stray one. */
    bool is_clip = images > (below->count > before);
    return ok && (!is_clip || mx_names_add(found, folder, error));
}

bool mx_list_frame_folders(const char *root, mx_names *folders, mx_error *error) {
    mx_names queue = {0};
    bool ok = mx_names_add(&queue, root, error);
    for (int level = 0, next = 0; level <= MOST_LEVELS; level++)
        for (int end = queue.count; ok && next < end; next++)
            ok = queue.count <= MOST_FOLDERS
                     ? look_into(queue.names[next], &queue, folders, error)
                     : mx_fail(error, MX_ERROR_LIMIT,
                               "%s holds over %d folders; give the data set's own folder", root,
                               MOST_FOLDERS);
    mx_names_free(&queue);
    return ok;
}

static const char *path_of(const void *folders, int item) {
    return ((const mx_names *)folders)->names[item];
}

static bool find_folder(const mx_folder_index *index, const mx_names *folders, mx_entry *entry,
                        mx_error *error) {
    const mx_member *matches;
    int count = mx_folder_index_find(index, entry, &matches);
    if (count > 1)
        return mx_fail(error, MX_ERROR_INPUT,
                       "both %s and %s hold the clip %s; give the folder of just one edition",
                       folders->names[matches[0].item], folders->names[matches[1].item],
                       entry->clip.text);
    if (count == 1)
        entry->path = folders->names[matches[0].item];
    else
        mx_entry_fault(entry, mx_name_of("no folder of frames %s", entry->folder.text).text);
    return true;
}

static bool find_kind(mx_entries *entries, mx_dataset_kind kind, const mx_names *folders,
                      mx_error *error) {
    mx_folder_index index = {0};
    const mx_entry *first = NULL;
    bool ok = true, found_any = false;
    for (int i = 0; ok && i < entries->count; i++) {
        mx_entry *entry = &entries->items[i];
        if (entry->kind != kind || entry->state != MX_ENTRY_KEPT) continue;
        if (!first) {
            first = entry;
            ok = mx_folder_index_make(kind, path_of, folders, folders->count, &index, error);
        }
        ok = ok && find_folder(&index, folders, entry, error);
        found_any |= entry->path != NULL;
    }
    mx_folder_index_free(&index);
    if (!ok || !first || found_any) return ok;
    return mx_fail(error, MX_ERROR_INPUT,
                   "no clip of %s is under --root; expected folders of frames such as %s",
                   mx_facts_of(kind)->name, first->folder.text);
}

bool mx_find_folders(mx_entries *entries, const mx_names *folders, mx_error *error) {
    for (mx_dataset_kind kind = 0; kind < MX_MEGC2019; kind++)
        if (!find_kind(entries, kind, folders, error)) return false;
    return true;
}
