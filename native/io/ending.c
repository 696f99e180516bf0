#include "io/ending.h"

#include "base/memory.h"

#include <string.h>

typedef enum { WHOLE, CUT, JOINED } ending;

static const char EBML_MARK[] = "\x1a\x45\xdf\xa3";

static bool read_at(const mx_video_bytes *file, int64_t at, uint8_t *bytes, int count) {
    return at >= 0 && at <= file->size - count && file->read(file->context, at, bytes, count);
}

static bool has_at(const mx_video_bytes *file, int64_t at, const char *mark) {
    uint8_t bytes[4];
    int count = (int)strlen(mark);
    return read_at(file, at, bytes, count) && memcmp(bytes, mark, (size_t)count) == 0;
}

static uint64_t big_endian(const uint8_t *bytes, int count) {
    uint64_t value = 0;
    for (int byte = 0; byte < count; byte++) value = value << 8 | bytes[byte];
    return value;
}

/* A row of boxes that state their sizes (ISO 14496-12, 4.2). Cameras append data of their own, so
 * only a box of frames or of their index counts. */
static bool is_cut_mp4(const mx_video_bytes *file) {
    enum { HEADER_BYTES = 8, LARGE_SIZE = 1 };
    bool awaits_frames = false;
    uint8_t header[HEADER_BYTES], large[8];
    for (int64_t at = 0; read_at(file, at, header, HEADER_BYTES);) {
        bool frames = memcmp(header + 4, "mdat", 4) == 0, fragment = !memcmp(header + 4, "moof", 4);
        awaits_frames = fragment || (awaits_frames && !frames);
        uint64_t size = big_endian(header, 4);
        if (size == LARGE_SIZE)
            size = read_at(file, at + HEADER_BYTES, large, 8) ? big_endian(large, 8) : UINT64_MAX;
        if (size < HEADER_BYTES) break;
        if (size > (uint64_t)(file->size - at))
            return frames || awaits_frames || memcmp(header + 4, "moov", 4) == 0;
        at += (int64_t)size;
    }
    return awaits_frames;
}

/* EBML's numbers have as many more bytes as their first has leading zeros (RFC 8794, 4). */
static int ebml_length(uint8_t first) {
    int length = 1;
    while (length <= 8 && !(first & 0x100 >> length)) length++;
    return length;
}

/* A row of elements that state their sizes. A live recording leaves those of its segment and its
 * clusters unknown, and their contents then continue the row. */
static ending matroska_ending(const mx_video_bytes *file) {
    enum { MAX_ID_BYTES = 4, MAX_SIZE_BYTES = 8, SEGMENT = 0x18538067 };
    int64_t at = 0;
    while (at < file->size) {
        uint8_t header[MAX_ID_BYTES + MAX_SIZE_BYTES] = {0};
        int64_t left = file->size - at;
        if (!read_at(file, at, header, left < MX_COUNT(header) ? (int)left : MX_COUNT(header)))
            return WHOLE;
        if (at > 0 && memcmp(header, EBML_MARK, MAX_ID_BYTES) == 0) return JOINED;
        int id_bytes = ebml_length(header[0]);
        if (id_bytes > MAX_ID_BYTES) return WHOLE;
        if (id_bytes >= left) return CUT;
        int size_bytes = ebml_length(header[id_bytes]);
        if (size_bytes > MAX_SIZE_BYTES) return WHOLE;
        uint64_t unknown = ((uint64_t)1 << 7 * size_bytes) - 1;
        uint64_t size = big_endian(header + id_bytes, size_bytes) & unknown;
        at += id_bytes + size_bytes + (size == unknown ? 0 : (int64_t)size);
        if (size != unknown && big_endian(header, id_bytes) == SEGMENT) break;
    }
    if (at > file->size) return CUT;
    return file->stops_at_segment_end && has_at(file, at, EBML_MARK) ? JOINED : WHOLE;
}

/* A row of RIFF chunks that state their sizes, unless the writer could not seek. */
static bool is_cut_avi(const mx_video_bytes *file) {
    uint8_t size[4];
    int64_t at = 0;
    while (has_at(file, at, "RIFF") && read_at(file, at + 4, size, 4) &&
           big_endian(size, 4) != UINT32_MAX)
        at += 8 + (int64_t)big_endian((uint8_t[]){size[3], size[2], size[1], size[0]}, 4);
    return at > file->size;
}

/* Each tag is followed by its own size, and starts with the size of its data. */
static bool is_cut_flv(const mx_video_bytes *file) {
    enum { TAG_HEADER_BYTES = 11 };
    uint8_t tail[4], tag[4];
    return !read_at(file, file->size - 4, tail, 4) ||
           !read_at(file, file->size - 4 - (int64_t)big_endian(tail, 4), tag, 4) ||
           big_endian(tag + 1, 3) + TAG_HEADER_BYTES != big_endian(tail, 4);
}

/* A row of pages, each with a table of its segments' sizes. The last has a flag that says so. */
static bool is_cut_ogg(const mx_video_bytes *file) {
    enum { HEADER_BYTES = 27, FLAGS_AT = 5, LAST_PAGE = 4 };
    uint8_t header[HEADER_BYTES], sizes[UINT8_MAX];
    bool closed = false;
    int64_t at = 0;
    while (read_at(file, at, header, HEADER_BYTES) && memcmp(header, "OggS", 4) == 0) {
        int segments = header[HEADER_BYTES - 1];
        if (!read_at(file, at + HEADER_BYTES, sizes, segments)) return true;
        closed = header[FLAGS_AT] & LAST_PAGE;
        at += HEADER_BYTES + segments;
        for (int segment = 0; segment < segments; segment++) at += sizes[segment];
    }
    return !closed || at > file->size;
}

/* Packets of one size, each with a G. Camcorders put four bytes of their own before each. */
static bool is_cut_transport_stream(const mx_video_bytes *file, int prefix_bytes) {
    enum { PACKET_BYTES = 188, PACKETS_TO_BE_SURE = 4 };
    int64_t step = prefix_bytes + PACKET_BYTES;
    for (int packet = 0; packet < PACKETS_TO_BE_SURE; packet++)
        if (!has_at(file, prefix_bytes + packet * step, "G")) return false;
    return file->size % step != 0;
}

static bool is_cut(const mx_video_bytes *file) {
    if (has_at(file, 4, "ftyp") || has_at(file, 4, "moov")) return is_cut_mp4(file);
    if (has_at(file, 8, "AVI ")) return is_cut_avi(file);
    if (has_at(file, 0, "GIF8")) return !has_at(file, file->size - 1, ";");
    if (has_at(file, 0, "FLV\1")) return is_cut_flv(file);
    if (has_at(file, 0, "OggS")) return is_cut_ogg(file);
    return is_cut_transport_stream(file, 0) || is_cut_transport_stream(file, 4);
}

bool mx_check_ending(const mx_video_bytes *file, mx_error *error) {
    const ending found = has_at(file, 0, EBML_MARK) ? matroska_ending(file)
                         : is_cut(file)             ? CUT
                                                    : WHOLE;
    if (found == JOINED)
        return mx_fail(
            error, MX_ERROR_INPUT,
            "this file holds two recordings, one after the other; give each by itself, or "
            "join them in a video editor");
    return found == WHOLE ||
           mx_fail(error, MX_ERROR_INPUT,
                   "the video is cut off: the file stops after %lld bytes, before its end; copy or "
                   "export it again",
                   (long long)file->size);
}
