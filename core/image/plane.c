#include "image/plane.h"

#include "base/dispatch.h"
#include "base/memory.h"
#include "base/scalar.h"

#include <string.h>

bool mx_plane_allocate(mx_plane *plane, int width, int height, mx_error *error) {
    int stride = mx_round_up(width, MX_MAX_LANES);
    float *data = mx_allocate((size_t)stride * (size_t)height, sizeof *data, error);
    if (!data) return false;
    *plane = (mx_plane){.data = data, .width = width, .height = height, .stride = stride};
    return true;
}

void mx_plane_free(mx_plane *plane) {
    mx_free(plane->data);
    *plane = (mx_plane){0};
}

void mx_plane_copy(const mx_plane *from, const mx_plane *to) {
    for (int y = 0; y < from->height; y++)
        memcpy(mx_plane_row(to, y), mx_plane_row(from, y), (size_t)from->width * sizeof(float));
}

void mx_plane_from_bytes(const mx_plane *plane, const uint8_t *bytes) {
    int width = plane->width;
    for (int y = 0; y < plane->height; y++, bytes += width) {
        float *row = mx_plane_row(plane, y);
        for (int x = 0; x < width; x++) row[x] = bytes[x];
    }
}
