#include "io/exif.h"

#include <string.h>

enum { APP1 = 0xe1, START_OF_SCAN = 0xda, ORIENTATION_TAG = 0x112, ENTRY_BYTES = 12 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
    bool big_endian;
} byte_view;

/* 0 past the end. */
static uint32_t read_integer(const byte_view *view, uint64_t at, int length) {
    uint32_t value = 0;
    if (at + length > view->size) return 0;
    for (int byte = 0; byte < length; byte++)
        value = value << 8 | view->bytes[at + (view->big_endian ? byte : length - 1 - byte)];
    return value;
}

/* EXIF's payload is a TIFF file, whose first directory holds the tag. */
static uint32_t find_in_tiff(const uint8_t *bytes, size_t size) {
    byte_view tiff = {bytes, size, .big_endian = bytes[0] == 'M'};
    uint64_t directory = read_integer(&tiff, 4, 4);
    uint32_t count = read_integer(&tiff, directory, 2);
    for (uint32_t index = 0; index < count; index++) {
        uint64_t entry = directory + 2 + (uint64_t)index * ENTRY_BYTES;
        if (read_integer(&tiff, entry, 2) == ORIENTATION_TAG)
            return read_integer(&tiff, entry + 8, 2);
    }
    return 0;
}

static uint32_t find_in_jpeg(const byte_view *jpeg) {
    static const char SIGNATURE[6] = "Exif";
    if (read_integer(jpeg, 0, 2) != 0xffd8) return 0;
    for (size_t at = 2; read_integer(jpeg, at, 1) == 0xff;) {
        uint32_t marker = read_integer(jpeg, at + 1, 1);
        size_t end = at + 2 + read_integer(jpeg, at + 2, 2), payload = at + 4 + sizeof SIGNATURE;
        if (marker == START_OF_SCAN || end > jpeg->size) break;
        if (marker == APP1 && payload < end &&
            memcmp(jpeg->bytes + at + 4, SIGNATURE, sizeof SIGNATURE) == 0)
            return find_in_tiff(jpeg->bytes + payload, end - payload);
        at = end;
    }
    return 0;
}

void mx_exif_orient(const uint8_t *jpeg, size_t size, mx_frame *frame) {
    static const struct {
        int rotation;
        bool mirrored;
    } ORIENTATIONS[] = {{0, false}, {0, true},   {180, false}, {180, true},
                        {90, true}, {90, false}, {270, true},  {270, false}};
    uint32_t orientation = find_in_jpeg(&(byte_view){jpeg, size, .big_endian = true});
    if (orientation < 1 || orientation > 8) return;
    frame->rotation = ORIENTATIONS[orientation - 1].rotation;
    frame->mirrored = ORIENTATIONS[orientation - 1].mirrored;
}
