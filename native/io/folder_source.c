/* A folder of images, or one image, as a clip. */
#include "io/source.h"

#include "base/memory.h"
#include "io/image.h"
#include "io/sequence.h"
#include "system/file.h"

typedef struct {
    char path[MX_MAX_PATH];
    mx_names images;
    mx_sequence_item *sequence;
    int count, next;
    mx_frame image;
} folder_source;

static bool advance(void *state, mx_position *position, mx_error *error) {
    (void)error;
    folder_source *folder = state;
    position->ended = folder->next == folder->count;
    if (position->ended) return true;
    position->number = folder->sequence[folder->next].number;
    position->tick = folder->sequence[folder->next++].tick;
    return true;
}

static bool load(void *state, mx_frame *frame, mx_error *error) {
    folder_source *folder = state;
    char path[MX_MAX_PATH];
    const char *slash = *mx_path_name(folder->path) ? "/" : "";
    mx_image_free(&folder->image);
    if (!mx_path_format(path, error, "%s%s%s", folder->path, slash,
                        folder->sequence[folder->next - 1].name) ||
        !mx_image_read(path, &folder->image, error))
        return false;
    *frame = folder->image;
    return true;
}

static void close_folder(void *state) {
    folder_source *folder = state;
    mx_image_free(&folder->image);
    mx_names_free(&folder->images);
    mx_free(folder->sequence);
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
    const int count = folder->images.count;
    if (count == 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected a folder of JPEG, PNG or BMP frames, but it has none; "
                       "if it holds videos or other folders, name those");
    folder->sequence = mx_allocate((size_t)count, sizeof *folder->sequence, error);
    if (!folder->sequence) return false;
    for (int place = 0; place < count; place++)
        folder->sequence[place] = (mx_sequence_item){.name = folder->images.names[place]};
    if (!mx_sequence_arrange(folder->sequence, count, error)) return false;
    source->count = folder->count = mx_sequence_length(folder->sequence, count);
    source->first_number = folder->sequence[0].number;
    source->last_number = folder->sequence[folder->count - 1].number;
    return true;
}

bool mx_folder_source_open(const char *path, mx_source *source, mx_error *error) {
    folder_source *folder = open_empty(source, error);
    return folder && mx_path_format(folder->path, error, "%s", path) &&
           mx_image_list(path, &folder->images, error) && take_images(folder, source, error);
}

bool mx_image_source_open(const char *path, mx_source *source, mx_error *error) {
    folder_source *folder = open_empty(source, error);
    const char *name = mx_path_name(path);
    return folder && mx_path_format(folder->path, error, "%.*s", (int)(name - path), path) &&
           mx_names_add(&folder->images, name, error) && take_images(folder, source, error);
}
