#include "io/ffmpeg/ending.h"

#include "system/file.h"

#include <libavutil/intreadwrite.h>
#include <libavutil/opt.h>
#include <string.h>

static bool read_at(FILE *file, int64_t at, uint8_t *bytes, size_t count) {
    return mx_file_seek(file, at, SEEK_SET) && fread(bytes, count, 1, file) == 1;
}

/* A row of RIFF chunks that state their sizes, unless the writer could not seek. */
static bool is_cut_avi(FILE *file, int64_t size) {
    uint8_t header[8];
    int64_t at = 0;
    while (read_at(file, at, header, sizeof header) && memcmp(header, "RIFF", 4) == 0 &&
           AV_RL32(header + 4) != UINT32_MAX)
        at += (int64_t)sizeof header + AV_RL32(header + 4);
    return at > size;
}

static bool is_cut_gif(FILE *file, int64_t size) {
    enum { TRAILER = 0x3b };
    uint8_t last;
    return !read_at(file, size - 1, &last, 1) || last != TRAILER;
}

/* Each tag is followed by its own size, and starts with the size of its data. */
static bool is_cut_flv(FILE *file, int64_t size) {
    enum { TAG_HEADER_BYTES = 11 };
    uint8_t tail[4], tag[4];
    return !read_at(file, size - 4, tail, 4) || !read_at(file, size - 4 - AV_RB32(tail), tag, 4) ||
           (uint32_t)AV_RB24(tag + 1) + TAG_HEADER_BYTES != AV_RB32(tail);
}

/* A row of pages, each with a table of its segments' sizes. The last has a flag that says so. */
static bool is_cut_ogg(FILE *file, int64_t size) {
    enum { HEADER_BYTES = 27, FLAGS_AT = 5, LAST_PAGE = 4 };
    uint8_t header[HEADER_BYTES];
    bool closed = false;
    int64_t at = 0;
    while (read_at(file, at, header, sizeof header) && memcmp(header, "OggS", 4) == 0) {
        closed = header[FLAGS_AT] & LAST_PAGE;
        at += HEADER_BYTES;
        for (int segment = 0; segment < header[HEADER_BYTES - 1]; segment++)
            at += 1 + (uint8_t)getc(file);
    }
    return !closed || at > size;
}

static bool is_cut_transport_stream(AVFormatContext *container, int64_t size) {
    int64_t packet_bytes = 0;
    av_opt_get_int(container->priv_data, "ts_packetsize", 0, &packet_bytes);
    return packet_bytes > 0 && size % packet_bytes != 0;
}

bool mx_ends_too_soon(AVFormatContext *container, FILE *file) {
    const char *format = container->iformat->name;
    int64_t size = mx_file_size(file);
    if (size < 0) return false;
    if (strcmp(format, "avi") == 0) return is_cut_avi(file, size);
    if (strcmp(format, "gif") == 0) return is_cut_gif(file, size);
    if (strcmp(format, "flv") == 0) return is_cut_flv(file, size);
    if (strcmp(format, "ogg") == 0) return is_cut_ogg(file, size);
    return strcmp(format, "mpegts") == 0 && is_cut_transport_stream(container, size);
}
