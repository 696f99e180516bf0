#include "train/cache.h"

#include "io/image.h"
#include "system/hash.h"
#include "system/output.h"

#include <inttypes.h>
#include <math.h>

static bool hash_file(uint64_t *hash, const char *path, mx_error *error) {
    FILE *file = mx_file_open(path, error);
    if (!file) return false;
    uint8_t chunk[1 << 14];
    size_t size;
    do {
        size = fread(chunk, 1, sizeof chunk, file);
        *hash = mx_hash_bytes(*hash, chunk, size);
    } while (size == sizeof chunk);
    bool failed = ferror(file);
    fclose(file);
    return !failed || mx_fail(error, MX_ERROR_SYSTEM, "%s could not be read to its end", path);
}

/* The names count too, as they number the frames. */
static bool hash_folder(uint64_t *hash, const char *folder, mx_error *error) {
    mx_names names;
    if (!mx_image_list(folder, &names, error)) return false;
    bool ok = true;
    for (int i = 0; ok && i < names.count; i++) {
        char path[MX_MAX_PATH];
        *hash = mx_hash_text(*hash, names.names[i]);
        ok = mx_path_format(path, error, "%s/%s", folder, names.names[i]) &&
             hash_file(hash, path, error);
    }
    mx_names_free(&names);
    return ok;
}

static bool hash_files(const mx_manifest_row *row, mx_hashed_files *last, mx_error *error) {
    if (last->row && mx_rows_share_files(last->row, row)) return true;
    *last = (mx_hashed_files){0};
    if (!(mx_is_folder(row->path) ? hash_folder : hash_file)(&last->hash, row->path, error) ||
        (row->landmarks && !hash_file(&last->hash, row->landmarks, error)))
        return false;
    last->row = row;
    return true;
}

bool mx_cache_path(const char *folder, const mx_manifest_row *row, mx_preprocessing preprocessing,
                   mx_hashed_files *last, char path[MX_MAX_PATH], mx_error *error) {
    if (!hash_files(row, last, error)) return false;
    const double numbers[] = {(double)row->onset, (double)row->apex, (double)row->offset, row->fps};
    uint64_t hash =
        mx_hash_text(mx_hash_text(last->hash, mx_code_digest), mx_simd_name(mx_best_simd()));
    hash = mx_hash_bytes(hash, &preprocessing, sizeof preprocessing);
    hash = mx_hash_bytes(hash, numbers, sizeof numbers);
    return mx_path_format(path, error, "%s/%016" PRIx64 ".clip", folder, hash);
}

static bool is_possible(const mx_packed *packed) {
    static const float MOST_PX = 1e6F;
    for (int channel = 0; channel < 2; channel++)
        if (!(fabsf(packed->centres[channel]) + fabsf(packed->reaches[channel]) < MOST_PX))
            return false;
    return packed->has_appearance == 0 || packed->has_appearance == 1;
}

bool mx_cache_read(const char *path, mx_packed *packed) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    uint64_t checksum;
    bool whole = fread(packed, sizeof *packed, 1, file) == 1 &&
                 fread(&checksum, sizeof checksum, 1, file) == 1;
    fclose(file);
    return whole && checksum == mx_hash_bytes(0, packed, sizeof *packed) && is_possible(packed);
}

bool mx_cache_write(const char *path, const mx_packed *packed, mx_error *error) {
    mx_output output;
    if (!mx_output_open(path, &output, error)) return false;
    uint64_t checksum = mx_hash_bytes(0, packed, sizeof *packed);
    fwrite(packed, sizeof *packed, 1, output.stream);
    fwrite(&checksum, sizeof checksum, 1, output.stream);
    return mx_output_commit(&output, error);
}
