/* A folder of images, or one image, as a clip. */
#include "io/source.h"

#include "base/memory.h"
#include "io/image.h"
#include "system/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 18 }; /* what an int64_t always holds */

typedef struct {
    char path[MX_MAX_PATH];
    mx_names images;
    int64_t *numbers;
    int64_t step; /* the least rise from one number to the next; a larger one is a gap in time */
    int next;
    mx_frame image;
} folder_source;

static void keep_images(mx_names *names) {
    int kept = 0;
    for (int index = 0; index < names->count; index++) {
        if (mx_is_image_name(names->names[index]))
            names->names[kept++] = names->names[index];
        else
            mx_free(names->names[index]);
    }
    names->count = kept;
}

/* Where a name's frame number starts. It is the first number in which the names differ, so in
 * s01_f12_cam2.png it is the 12. Names are in order, so the first and the last tell. */
static size_t find_number(const mx_names *images) {
    const char *first = images->names[0], *last = images->names[images->count - 1];
    size_t at = 0;
    while (first[at] && tolower((unsigned char)first[at]) == tolower((unsigned char)last[at])) at++;
    while (at > 0 && isdigit((unsigned char)first[at - 1])) at--;
    return at;
}

/* Returns how many names, from the first, have numbers that rise. */
static int read_numbers(folder_source *folder) {
    folder->step = 1;
    size_t start = find_number(&folder->images);
    int index = 0;
    for (; index < folder->images.count; index++) {
        const char *name = folder->images.names[index];
        size_t digits = strlen(name) > start ? strspn(name + start, "0123456789") : 0;
        if (digits == 0 || digits > MAX_DIGITS) break;
        folder->numbers[index] = strtoll(name + start, NULL, 10);
        if (index == 0) continue;
        int64_t rise = folder->numbers[index] - folder->numbers[index - 1];
        if (rise < 1) break;
        if (index == 1 || rise < folder->step) folder->step = rise;
    }
    return index;
}

static bool names_the_start(const char *name) {
    char lower[256] = {0};
    for (size_t at = 0; name[at] && at < sizeof lower - 1; at++)
        lower[at] = (char)tolower((unsigned char)name[at]);
    return strstr(lower, "onset") || strstr(lower, "neutral");
}

static bool number_images(folder_source *folder, mx_error *error) {
    char **names = folder->images.names;
    int count = folder->images.count;
    int numbered = read_numbers(folder);
    if (numbered == count) return true;

    bool has_digits = false;
    for (int index = 0; index < count; index++)
        has_digits |= strpbrk(names[index], "0123456789") != NULL;
    if (count > 2 && has_digits)
        return mx_fail(error, MX_ERROR_INPUT,
                       "%s and %s are not numbered as frames of one clip; keep only frames such as "
                       "img1.jpg, img2.jpg in the folder",
                       names[numbered > 0 ? numbered - 1 : 0],
                       names[numbered > 0 ? numbered : count - 1]);
    /* By the alphabet, apex.png would come before onset.png. */
    if (count == 2 && names_the_start(names[1]) && !names_the_start(names[0])) {
        char *start = names[1];
        names[1] = names[0];
        names[0] = start;
    }
    folder->step = 1;
    for (int index = 0; index < count; index++) folder->numbers[index] = index;
    return true;
}

static bool advance(void *state, mx_position *position, mx_error *error) {
    (void)error;
    folder_source *folder = state;
    position->ended = folder->next == folder->images.count;
    if (position->ended) return true;
    position->number = folder->numbers[folder->next++];
    position->tick = (double)(position->number - folder->numbers[0]) / (double)folder->step;
    return true;
}

static bool load(void *state, mx_frame *frame, mx_error *error) {
    folder_source *folder = state;
    char path[MX_MAX_PATH];
    const char *slash = *mx_path_name(folder->path) ? "/" : "";
    mx_image_free(&folder->image);
    if (!mx_path_format(path, error, "%s%s%s", folder->path, slash,
                        folder->images.names[folder->next - 1]) ||
        !mx_image_read(path, &folder->image, error))
        return false;
    *frame = folder->image;
    return true;
}

static void close_folder(void *state) {
    folder_source *folder = state;
    mx_image_free(&folder->image);
    mx_names_free(&folder->images);
    mx_free(folder->numbers);
    mx_free(folder);
}

static folder_source *open_empty(mx_source *source, mx_error *error) {
    *source = (mx_source){.state = mx_allocate(1, sizeof(folder_source), error),
                          .advance = advance,
                          .load = load,
                          .close = close_folder,
                          .needs_fps = true};
    return source->state;
}

static bool take_images(folder_source *folder, mx_source *source, mx_error *error) {
    source->count = folder->images.count;
    if (source->count == 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected a folder of JPEG, PNG or BMP frames, but it has none; "
                       "if it holds videos or other folders, name those");
    folder->numbers = mx_allocate((size_t)source->count, sizeof *folder->numbers, error);
    if (!folder->numbers || !number_images(folder, error)) return false;
    source->first_number = folder->numbers[0];
    source->last_number = folder->numbers[source->count - 1];
    return true;
}

bool mx_folder_source_open(const char *path, mx_source *source, mx_error *error) {
    folder_source *folder = open_empty(source, error);
    if (!folder || !mx_path_format(folder->path, error, "%s", path) ||
        !mx_folder_list(path, &folder->images, error))
        return false;
    keep_images(&folder->images);
    return take_images(folder, source, error);
}

bool mx_image_source_open(const char *path, mx_source *source, mx_error *error) {
    folder_source *folder = open_empty(source, error);
    const char *name = mx_path_name(path);
    return folder && mx_path_format(folder->path, error, "%.*s", (int)(name - path), path) &&
           mx_names_add(&folder->images, name, error) && take_images(folder, source, error);
}
