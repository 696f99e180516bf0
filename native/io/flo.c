/* "PIEH", the width and the height, then a pair of floats for each pixel. All are little-endian,
 * as every target of this program is. */
#include "io/flo.h"

#include "base/memory.h"
#include "image/frame.h"
#include "system/output.h"

#include <math.h>
#include <string.h>

typedef struct {
    char tag[4];
    int32_t width, height;
} flo_header;

static bool read_header(FILE *stream, flo_header *header, mx_error *error) {
    if (fread(header, sizeof *header, 1, stream) != 1 ||
        memcmp(header->tag, "PIEH", sizeof header->tag) != 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected a Middlebury .flo file, which starts with PIEH");
    if (!mx_frame_check_size(header->width, header->height, error)) return false;
    long long size = mx_file_size(stream);
    long long expected =
        (long long)sizeof *header + (long long)sizeof(float[2]) * header->width * header->height;
    if (size < 0 || size == expected) return true;
    return mx_fail(error, MX_ERROR_INPUT,
                   "a flow of %d x %d takes %lld bytes, but the file has %lld", header->width,
                   header->height, expected, size);
}

static bool read_rows(FILE *stream, float *pairs, const mx_plane flow[2], mx_error *error) {
    int width = flow[0].width;
    for (int y = 0; y < flow[0].height; y++) {
        if (fread(pairs, sizeof(float[2]), (size_t)width, stream) != (size_t)width)
            return mx_fail(error, MX_ERROR_INPUT, "the flow is cut off in row %d", y);
        for (int at = 0; at < 2 * width; at++) {
            if (!isfinite(pairs[at]))
                return mx_fail(error, MX_ERROR_INPUT,
                               "the flow at x %d, y %d is not a finite number", at / 2, y);
            mx_plane_row(&flow[at % 2], y)[at / 2] = pairs[at];
        }
    }
    return true;
}

bool mx_flo_read(const char *path, mx_plane flow[2], mx_error *error) {
    flow[0] = flow[1] = (mx_plane){0};
    FILE *stream = mx_file_open(path, error);
    if (!stream) return false;
    flo_header header;
    float *pairs = NULL;
    bool read = read_header(stream, &header, error) &&
                mx_plane_allocate(&flow[0], header.width, header.height, error) &&
                mx_plane_allocate(&flow[1], header.width, header.height, error) &&
                (pairs = mx_allocate((size_t)header.width, sizeof(float[2]), error)) &&
                read_rows(stream, pairs, flow, error);
    mx_free(pairs);
    fclose(stream);
    if (read) return true;
    mx_plane_free(&flow[0]);
    mx_plane_free(&flow[1]);
    return mx_fail_in(error, "%s", path);
}

bool mx_flo_write(const char *path, const mx_plane flow[2], mx_error *error) {
    const flo_header header = {{'P', 'I', 'E', 'H'}, flow[0].width, flow[0].height};
    size_t size = sizeof header + sizeof(float[2]) * (size_t)header.width * (size_t)header.height;
    flo_header *file = mx_allocate(size, 1, error);
    if (!file) return false;
    *file = header;
    float *pairs = (float *)(file + 1);
    for (int y = 0; y < header.height; y++, pairs += 2 * header.width) {
        const float *rightward = mx_plane_row(&flow[0], y), *downward = mx_plane_row(&flow[1], y);
        for (int x = 0; x < header.width; x++) {
            pairs[2 * x] = rightward[x];
            pairs[2 * x + 1] = downward[x];
        }
    }
    bool written = mx_output_write(path, file, size, error);
    mx_free(file);
    return written;
}
