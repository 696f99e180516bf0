/* Video that the WASI host decodes (../src/command/feed.ts). The command asks for it by opening
 * VIDEO/frames, a path that cannot exist, so it needs no import beyond WASI's own.
 *
 * Y4M would not do: it has no rotation, colour matrix or RGB, and no way to report a failure. */
#include "io/source.h"

#include "base/memory.h"
#include "system/file.h"

/* The first record starts the video, and each later one is a frame. `size` bytes follow a record:
 * pixels, or the message if `status` is an error. A frame of no bytes is the end. */
typedef struct {
    double status, size;
    double count, fps; /* the video's; 0 if unknown */
    double needs_fps;
    double ms;
    double format, width, height, limited_range, matrix, rotation, mirrored, pixel_aspect;
    struct {
        double offset, stride;
    } planes[3];
} record;

typedef struct {
    FILE *stream;
    record latest;
    uint8_t *bytes;
    size_t capacity;
} hosted_source;

static bool read_exactly(FILE *stream, void *bytes, size_t size, mx_error *error) {
    return fread(bytes, 1, size, stream) == size ||
           mx_fail(error, MX_ERROR_SYSTEM, "the host stopped decoding the video");
}

static bool read_record(hosted_source *hosted, mx_error *error) {
    const record *latest = &hosted->latest;
    if (!read_exactly(hosted->stream, &hosted->latest, sizeof *latest, error)) return false;
    size_t size = (size_t)latest->size;
    if (size == 0) return true;
    uint8_t *bytes = mx_grow(hosted->bytes, &hosted->capacity, size, 1, error);
    if (!bytes) return false;
    hosted->bytes = bytes;
    if (!read_exactly(hosted->stream, bytes, size, error)) return false;
    return latest->status == MX_OK ||
           mx_fail(error, (mx_status)latest->status, "%.*s", (int)size, (const char *)bytes);
}

static bool advance(void *state, mx_position *position, mx_error *error) {
    hosted_source *hosted = state;
    if (!read_record(hosted, error)) return false;
    position->ended = hosted->latest.size == 0;
    position->ms = hosted->latest.ms;
    return true;
}

static bool load(void *state, mx_frame *frame, mx_error *error) {
    (void)error;
    const hosted_source *hosted = state;
    const record *latest = &hosted->latest;
    *frame = (mx_frame){.format = (mx_pixel_format)latest->format,
                        .width = (int)latest->width,
                        .height = (int)latest->height,
                        .limited_range = latest->limited_range != 0,
                        .matrix = (mx_colour_matrix)latest->matrix,
                        .rotation = (int)latest->rotation,
                        .mirrored = latest->mirrored != 0,
                        .pixel_aspect = (float)latest->pixel_aspect};
    for (int plane = 0; plane < MX_COUNT(latest->planes) && latest->planes[plane].stride > 0;
         plane++) {
        frame->planes[plane] = hosted->bytes + (size_t)latest->planes[plane].offset;
        frame->strides[plane] = (int)latest->planes[plane].stride;
    }
    return true;
}

static void close_hosted(void *state) {
    hosted_source *hosted = state;
    if (hosted->stream) fclose(hosted->stream);
    mx_free(hosted->bytes);
    mx_free(hosted);
}

bool mx_hosted_source_open(const char *path, mx_source *source, mx_error *error) {
    char frames[MX_MAX_PATH];
    if (!mx_path_format(frames, error, "%s/frames", path)) return false;
    hosted_source *hosted = mx_allocate(1, sizeof *hosted, error);
    if (!hosted) return false;
    *source = (mx_source){.state = hosted, .advance = advance, .load = load, .close = close_hosted};
    hosted->stream = fopen(frames, "rb");
    /* Any other host gets the advice of a build without FFmpeg. */
    if (!hosted->stream) return mx_video_source_open(NULL, 1, source, error);
    if (!read_record(hosted, error)) return false;
    source->count = (int64_t)hosted->latest.count;
    source->fps = hosted->latest.fps;
    source->needs_fps = hosted->latest.needs_fps != 0;
    return true;
}
