/* YUV4MPEG2: a line that describes the stream, then for each frame a line and its raw planes. */
#include "io/source.h"

#include "base/memory.h"
#include "image/frame.h"
#include "system/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINE_BYTES = 1024 };

typedef struct {
    const char *name;
    int planes;
    int shift_x, shift_y; /* a chroma sample covers 2^shift pixels */
} chroma_layout;

/* A name comes before any that is a part of it. */
static const chroma_layout LAYOUTS[] = {
    {"420jpeg", 3, 1, 1}, {"420mpeg2", 3, 1, 1}, {"420paldv", 3, 1, 1},
    {"420", 3, 1, 1},     {"422", 3, 1, 0},      {"444alpha", 4, 0, 0},
    {"444", 3, 0, 0},     {"411", 3, 2, 0},      {"mono", 1, 0, 0},
};

typedef struct {
    FILE *stream;
    const chroma_layout *layout;
    int depth; /* bits a sample; more than 8 take two bytes, the low one first */
    double fps;
    mx_frame frame;
    size_t frame_bytes;
    uint8_t *stored;
    uint8_t *converted; /* NULL where the stored frame is I420 or grey already */
} y4m_source;

static int shrink(int side, int shift) { return (side + (1 << shift) - 1) >> shift; }
static size_t area(mx_size size) { return (size_t)size.width * (size_t)size.height; }
static size_t sample_bytes(const y4m_source *y4m) { return y4m->depth > 8 ? 2 : 1; }

static mx_size stored_size(const y4m_source *y4m, int plane) {
    bool chroma = plane == 1 || plane == 2;
    return (mx_size){shrink(y4m->frame.width, chroma ? y4m->layout->shift_x : 0),
                     shrink(y4m->frame.height, chroma ? y4m->layout->shift_y : 0)};
}

static mx_size i420_size(const y4m_source *y4m, int plane) {
    return (mx_size){shrink(y4m->frame.width, plane > 0), shrink(y4m->frame.height, plane > 0)};
}

/* The value of the parameter whose name, with its leading space, is `key`; or NULL. */
static const char *find_parameter(const char *line, const char *key) {
    const char *found = strstr(line, key);
    return found ? found + strlen(key) : NULL;
}

static bool ends_value(const char *at) { return *at == ' ' || *at == '\n'; }

/* "30000:1001". Absent, malformed and "0:0" all mean unknown, which is 0. */
static double parse_ratio(const char *text) {
    if (!text) return 0;
    char *end;
    long long above = strtoll(text, &end, 10);
    long long below = *end == ':' ? strtoll(end + 1, &end, 10) : 0;
    return above > 0 && below > 0 && ends_value(end) ? (double)above / (double)below : 0;
}

static bool parse_chroma(y4m_source *y4m, const char *text, mx_error *error) {
    for (int index = 0; index < MX_COUNT(LAYOUTS); index++) {
        size_t length = strlen(LAYOUTS[index].name);
        if (strncmp(text, LAYOUTS[index].name, length) != 0) continue;
        const char *rest = text + length;
        char *end = NULL;
        long depth = ends_value(rest) ? 8 : strtol(rest + (*rest == 'p'), &end, 10);
        if (depth < 8 || depth > 16 || (end && !ends_value(end))) break;
        y4m->layout = &LAYOUTS[index];
        y4m->depth = (int)depth;
        return true;
    }
    return mx_fail(
        error, MX_ERROR_INPUT,
        "Y4M's chroma format must be 420, 422, 444, 411 or mono, of 8 to 16 bits, not C%.*s",
        (int)strcspn(text, " \n"), text);
}

static bool parse_header(y4m_source *y4m, const char *line, mx_error *error) {
    const char *width = find_parameter(line, " W"), *height = find_parameter(line, " H");
    const char *chroma = find_parameter(line, " C");
    y4m->fps = parse_ratio(find_parameter(line, " F"));
    if (!width || !height || y4m->fps == 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "Y4M's header needs a size and a rate, such as W640 H480 F30:1");
    long long columns = strtoll(width, NULL, 10), rows = strtoll(height, NULL, 10);
    if (!mx_frame_check_size(columns, rows, error) ||
        !parse_chroma(y4m, chroma ? chroma : "420 ", error))
        return false;
    bool grey = y4m->layout->planes == 1;
    y4m->frame = (mx_frame){
        .format = grey ? MX_PIXELS_GREY : MX_PIXELS_I420,
        .width = (int)columns,
        .height = (int)rows,
        .limited_range = grey ? strstr(line, " XCOLORRANGE=LIMITED") != NULL
                              : !strstr(line, " XCOLORRANGE=FULL"),
        .pixel_aspect = (float)parse_ratio(find_parameter(line, " A")),
    };
    return true;
}

static bool allocate_planes(y4m_source *y4m, mx_error *error) {
    for (int plane = 0; plane < y4m->layout->planes; plane++)
        y4m->frame_bytes += area(stored_size(y4m, plane)) * sample_bytes(y4m);
    const long long file_bytes = mx_file_size(y4m->stream);
    if (file_bytes >= 0 && file_bytes < (long long)y4m->frame_bytes)
        return mx_fail(error, MX_ERROR_INPUT,
                       "the video is cut off: a frame takes %zu bytes, but the file has %lld",
                       y4m->frame_bytes, file_bytes);
    uint8_t *pixels = y4m->stored = mx_allocate(y4m->frame_bytes, 1, error);
    bool grey = y4m->layout->planes == 1;
    if (pixels && (y4m->depth > 8 || (!grey && y4m->layout->shift_y != 1)))
        pixels = y4m->converted =
            mx_allocate(area(i420_size(y4m, 0)) + 2 * area(i420_size(y4m, 1)), 1, error);
    if (!pixels) return false;
    for (int plane = 0; plane < (grey ? 1 : 3); plane++) {
        y4m->frame.planes[plane] = pixels;
        y4m->frame.strides[plane] = i420_size(y4m, plane).width;
        pixels += area(i420_size(y4m, plane));
    }
    return true;
}

static bool read_timestamp(const y4m_source *y4m, const char *line, mx_position *position,
                           mx_error *error) {
    const char *text = find_parameter(line, " Xms=");
    char *end = NULL;
    double ms = text ? strtod(text, &end) : position->ms + 1000 / y4m->fps;
    if (text && (end == text || !ends_value(end) || !isfinite(ms) ||
                 (position->number > 0 && ms <= position->ms)))
        return mx_fail(error, MX_ERROR_INPUT,
                       "frame %lld: Xms must be a number that rises from frame to frame, not %.*s",
                       (long long)position->number, (int)strcspn(text, " \n"), text);
    position->ms = text || position->number > 0 ? ms : 0;
    return true;
}

static bool advance(void *state, mx_position *position, mx_error *error) {
    y4m_source *y4m = state;
    char line[MAX_LINE_BYTES];
    if (!fgets(line, sizeof line, y4m->stream)) {
        position->ended = true;
        return !ferror(y4m->stream) ||
               mx_fail(error, MX_ERROR_SYSTEM, "frame %lld could not be read",
                       (long long)position->number);
    }
    if (!feof(y4m->stream) && (strncmp(line, "FRAME", 5) != 0 || !strchr(line, '\n')))
        return mx_fail(error, MX_ERROR_INPUT,
                       "the video is damaged: frame %lld does not start with FRAME",
                       (long long)position->number);
    size_t bytes = feof(y4m->stream) ? 0 : fread(y4m->stored, 1, y4m->frame_bytes, y4m->stream);
    if (bytes < y4m->frame_bytes)
        return mx_fail(error, MX_ERROR_INPUT,
                       "the video is cut off: frame %lld has %zu of its %zu bytes",
                       (long long)position->number, bytes, y4m->frame_bytes);
    return read_timestamp(y4m, line, position, error);
}

static int read_sample(const y4m_source *y4m, const uint8_t *plane, size_t index) {
    return y4m->depth > 8 ? plane[2 * index] | plane[2 * index + 1] << 8 : plane[index];
}

/* Each 8-bit sample is the mean of the stored ones at the two far corners of the pixels it covers.
 */
static void convert_plane(const y4m_source *y4m, int plane, const uint8_t *from, uint8_t *to) {
    mx_size size = i420_size(y4m, plane);
    size_t stride = (size_t)stored_size(y4m, plane).width;
    int span = plane > 0 ? 2 : 1;
    int shift_x = plane > 0 ? y4m->layout->shift_x : 0,
        shift_y = plane > 0 ? y4m->layout->shift_y : 0;
    for (int y = 0; y < size.height; y++) {
        int top = y * span, bottom = top + span <= y4m->frame.height ? top + span - 1 : top;
        for (int x = 0; x < size.width; x++) {
            int left = x * span, right = left + span <= y4m->frame.width ? left + span - 1 : left;
            int sum = read_sample(y4m, from, (top >> shift_y) * stride + (left >> shift_x)) +
                      read_sample(y4m, from, (bottom >> shift_y) * stride + (right >> shift_x));
            int mean = (sum + (1 << (y4m->depth - 8))) >> (y4m->depth - 7);
            *to++ = (uint8_t)(mean > UINT8_MAX ? UINT8_MAX : mean);
        }
    }
}

static bool load(void *state, mx_frame *frame, mx_error *error) {
    (void)error;
    const y4m_source *y4m = state;
    const uint8_t *from = y4m->stored;
    uint8_t *to = y4m->converted;
    for (int plane = 0; to && plane < 3 && y4m->frame.planes[plane]; plane++) {
        convert_plane(y4m, plane, from, to);
        from += area(stored_size(y4m, plane)) * sample_bytes(y4m);
        to += area(i420_size(y4m, plane));
    }
    *frame = y4m->frame;
    return true;
}

static void close_y4m(void *state) {
    y4m_source *y4m = state;
    mx_free(y4m->stored);
    mx_free(y4m->converted);
    mx_free(y4m);
}

bool mx_y4m_source_open(FILE *stream, mx_source *source, mx_error *error) {
    y4m_source *y4m = mx_allocate(1, sizeof *y4m, error);
    if (!y4m) return false;
    *source = (mx_source){.state = y4m, .advance = advance, .load = load, .close = close_y4m};
    y4m->stream = stream;
    char line[MAX_LINE_BYTES];
    if (!fgets(line, sizeof line, stream) || strncmp(line, "YUV4MPEG2 ", 10) != 0 ||
        !strchr(line, '\n'))
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected Y4M, whose first line starts with YUV4MPEG2; "
                       "\"ffmpeg -i CLIP -f yuv4mpegpipe -\" writes it");
    if (!parse_header(y4m, line, error) || !allocate_planes(y4m, error)) return false;
    source->fps = y4m->fps;
    source->count = mx_file_size(stream) / (int64_t)(y4m->frame_bytes + strlen("FRAME\n"));
    return true;
}
