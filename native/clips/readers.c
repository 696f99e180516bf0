#include "clips/readers.h"

bool mx_readers_hold(const mx_readers *readers, const mx_manifest_row *row) {
    return readers->row && mx_rows_share_files(readers->row, row) && readers->row->fps == row->fps;
}

/* The one that is furthest on, but not yet at the first frame; or NULL. */
static mx_reader *nearest_before(const mx_readers *readers, int64_t first) {
    mx_reader *nearest = NULL;
    for (int i = 0; i < readers->count; i++) {
        const int64_t at = mx_reader_frame_number(readers->items[i]);
        if (at < first && (!nearest || at > mx_reader_frame_number(nearest)))
            nearest = readers->items[i];
    }
    return nearest;
}

mx_reader *mx_readers_get(mx_readers *readers, const mx_manifest_row *row,
                          const mx_reader_settings *settings, mx_error *error) {
    if (!mx_readers_hold(readers, row) || !settings->has_first) mx_readers_close(readers);
    mx_reader *reader = nearest_before(readers, settings->first);
    if (reader) {
        mx_reader_skip_to(reader, settings);
        return reader;
    }
    if (readers->count == MX_MOST_READERS) mx_reader_close(readers->items[--readers->count]);
    if (!mx_reader_open(row->path, settings, &reader, error)) return NULL;
    readers->row = row;
    return readers->items[readers->count++] = reader;
}

void mx_readers_close(mx_readers *readers) {
    while (readers->count > 0) mx_reader_close(readers->items[--readers->count]);
    readers->row = NULL;
}
