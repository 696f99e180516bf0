#include "io/image.h"

#include "base/memory.h"
#include "image/frame.h"
#include "io/exif.h"
#include "system/output.h"

#include <stdlib.h>
#include <string.h>

static bool is_jpeg_name(const char *path) {
    return mx_path_has_extension(path, ".jpg") || mx_path_has_extension(path, ".jpeg");
}

bool mx_is_image_name(const char *path) {
    return is_jpeg_name(path) || mx_path_has_extension(path, ".png") ||
           mx_path_has_extension(path, ".bmp");
}

bool mx_image_list(const char *folder, mx_names *names, mx_error *error) {
    if (!mx_folder_list(folder, names, error)) return false;
    int kept = 0;
    for (int index = 0; index < names->count; index++) {
        if (mx_is_image_name(names->names[index]))
            names->names[kept++] = names->names[index];
        else
            mx_free(names->names[index]);
    }
    names->count = kept;
    return true;
}

void mx_image_free(mx_frame *frame) {
    free((void *)frame->planes[0]);
    *frame = (mx_frame){0};
}

#if MX_HAS_STB

#include <stb_image.h>
#include <stb_image_write.h>

enum { MAX_FILE_BYTES = 512 << 20, JPEG_QUALITY = 95 };
/* A PNG of one bit a pixel, at the best that Deflate can do. JPEG and BMP need more. */
enum { MOST_PIXELS_PER_BYTE = 8 * 1032 };

/* Feeds stb_image a file, and notices if it asks for more: it takes missing bytes for zeros. */
typedef struct {
    const mx_bytes *file;
    size_t at;
    bool overrun;
} byte_feed;

static int feed_bytes(void *context, char *to, int wanted) {
    byte_feed *feed = context;
    size_t left = feed->file->size - feed->at,
           count = (size_t)wanted < left ? (size_t)wanted : left;
    feed->overrun |= left == 0 && wanted > 0;
    memcpy(to, feed->file->data + feed->at, count);
    feed->at += count;
    return (int)count;
}

static void feed_skip(void *context, int count) {
    byte_feed *feed = context;
    feed->at =
        (size_t)count < feed->file->size - feed->at ? feed->at + (size_t)count : feed->file->size;
}

static int feed_ended(void *context) {
    const byte_feed *feed = context;
    return feed->at == feed->file->size;
}

static bool decode(const mx_bytes *file, mx_frame *frame, mx_error *error) {
    int width, height, channels;
    if (!stbi_info_from_memory(file->data, (int)file->size, &width, &height, &channels))
        return mx_fail(
            error, MX_ERROR_INPUT,
            "expected a JPEG, PNG or BMP image, but this is another kind of file, or damaged");
    /* A BMP that is stored from the top down has a negative height. */
    if (!mx_frame_check_size(width, llabs(height), error)) return false;
    if ((size_t)width * (size_t)abs(height) / MOST_PIXELS_PER_BYTE > file->size)
        return mx_fail(error, MX_ERROR_INPUT,
                       "the image is cut off: %zu bytes cannot hold %d x %d pixels", file->size,
                       width, abs(height));
    int wanted = channels <= 2 ? 1 : 4;
    byte_feed feed = {.file = file};
    const stbi_io_callbacks callbacks = {feed_bytes, feed_skip, feed_ended};
    uint8_t *pixels =
        stbi_load_from_callbacks(&callbacks, &feed, &width, &height, &channels, wanted);
    if (!pixels || feed.overrun) {
        free(pixels);
        return mx_fail(error, MX_ERROR_INPUT, "the image is %s",
                       feed.overrun ? "cut off" : "damaged");
    }
    *frame = (mx_frame){.format = wanted == 1 ? MX_PIXELS_GREY : MX_PIXELS_RGBA,
                        .width = width,
                        .height = height,
                        .planes = {pixels},
                        .strides = {width * wanted}};
    mx_exif_orient(file->data, file->size, frame);
    return true;
}

bool mx_image_read(const char *path, mx_frame *frame, mx_error *error) {
    *frame = (mx_frame){0};
    mx_bytes file;
    if (!mx_file_read(path, MAX_FILE_BYTES, &file, error)) return false;
    bool decoded = decode(&file, frame, error);
    mx_free(file.data);
    return decoded || mx_fail_in(error, "%s", path);
}

static void write_bytes(void *stream, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, stream);
}

/* Rows with no padding, and no alpha: a frame's alpha means nothing. */
static uint8_t *pack_pixels(const mx_frame *frame, int channels, mx_error *error) {
    uint8_t *packed = mx_allocate((size_t)frame->width * frame->height, (size_t)channels, error);
    uint8_t *to = packed;
    for (int y = 0; packed && y < frame->height; y++) {
        const uint8_t *row = frame->planes[0] + (ptrdiff_t)y * frame->strides[0];
        if (channels == 1)
            memcpy(to, row, (size_t)frame->width);
        else
            for (int x = 0; x < frame->width; x++) memcpy(to + 3 * x, row + 4 * x, 3);
        to += frame->width * channels;
    }
    return packed;
}

bool mx_image_write(const char *path, const mx_frame *frame, mx_error *error) {
    if (frame->format != MX_PIXELS_GREY && frame->format != MX_PIXELS_RGBA)
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "only a grey or RGBA frame can be written as an image");
    int channels = frame->format == MX_PIXELS_GREY ? 1 : 3;
    uint8_t *pixels = pack_pixels(frame, channels, error);
    mx_output output;
    if (!pixels || !mx_output_open(path, &output, error)) {
        mx_free(pixels);
        return false;
    }
    bool encoded = is_jpeg_name(path)
                       ? stbi_write_jpg_to_func(write_bytes, output.stream, frame->width,
                                                frame->height, channels, pixels, JPEG_QUALITY)
                       : stbi_write_png_to_func(write_bytes, output.stream, frame->width,
                                                frame->height, channels, pixels, 0);
    mx_free(pixels);
    if (encoded) return mx_output_commit(&output, error);
    mx_output_discard(&output);
    return mx_fail(error, MX_ERROR_MEMORY, "%s: out of memory while encoding the image", path);
}

#else

static bool fail_without_stb(const char *path, mx_error *error) {
    return mx_fail(error, MX_ERROR_UNAVAILABLE,
                   "%s: this build has no image files; install stb (libstb-dev) and build again",
                   path);
}

bool mx_image_read(const char *path, mx_frame *frame, mx_error *error) {
    *frame = (mx_frame){0};
    return fail_without_stb(path, error);
}

bool mx_image_write(const char *path, const mx_frame *frame, mx_error *error) {
    (void)frame;
    return fail_without_stb(path, error);
}

#endif
