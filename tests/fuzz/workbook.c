#include "fuzz/support/fuzz.h"

#include "dataset/sources.h"

#include <zip.h>

/* The archive is made here, or its checksums would keep every change from the parser. `text` has a
 * name, a part, a name, and so on, each ending in a zero byte. */
static void save_archive(const char *path, const char *text, const char *end) {
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_source_keep(memory);
    zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    for (const char *part; text < end && (part = text + strlen(text) + 1) < end;
         text = part + strlen(part) + 1) {
        zip_source_t *source = zip_source_buffer(archive, part, strlen(part), 0);
        zip_int64_t index = zip_file_add(archive, text, source, ZIP_FL_OVERWRITE);
        if (index < 0)
            zip_source_free(source);
        else
            zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0);
    }
    if (zip_close(archive) != 0) zip_discard(archive);
    static uint8_t bytes[1 << 18];
    zip_int64_t size =
        zip_source_open(memory) == 0 ? zip_source_read(memory, bytes, sizeof bytes) : 0;
    save_as(path, (fuzz_input){bytes, size > 0 ? (size_t)size : 0});
    zip_source_free(memory);
}

/* CAS(ME)^2 is the kind that reads three worksheets. */
void fuzz_workbook(fuzz_input input) {
    char *text = (char *)copy_of(input);
    save_archive("input.xlsx", text, text + input.size);
    free(text);
    mx_entries entries = {0};
    mx_error error = {0};
    succeeded(mx_read_coding_sheet(MX_CASME_SQ, "input.xlsx", &entries, &error), &error);
    mx_entries_free(&entries);
}
