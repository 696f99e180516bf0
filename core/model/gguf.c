#include "model/gguf_format.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define REPLACE_IT "; copy or download the file again"

/* A name's length, a type and a one-byte value. */
enum { SMALLEST_ENTRY_BYTES = 8 + 4 + 1 };

typedef enum { SCALAR, ARRAY, TENSOR } entry_kind;

typedef struct {
    char name[MX_GGUF_NAME_SIZE];
    entry_kind kind;
    uint32_t type; /* a value's type, or that of an array's items */
    size_t count;
    size_t offset; /* of a value in the file, or of a tensor in the data section */
    mx_gguf_tensor tensor;
} entry;

struct mx_gguf {
    const uint8_t *bytes;
    size_t size;
    uint32_t checksum;
    entry *entries; /* sorted by name, once all are read */
    size_t count;
};

/* ---- Reading within bounds ---- */

/* Past the end it reads zeros and notes that, so one check serves a run of reads. */
typedef struct {
    const uint8_t *bytes;
    size_t size, at;
    bool overran;
} cursor;

static const uint8_t *take(cursor *from, uint64_t count, size_t item_bytes) {
    if (from->overran || count > (from->size - from->at) / item_bytes) {
        from->overran = true;
        return NULL;
    }
    const uint8_t *start = from->bytes + from->at;
    from->at += (size_t)count * item_bytes;
    return start;
}

static uint64_t take_number(cursor *from, size_t size) {
    uint64_t number = 0;
    const uint8_t *start = take(from, 1, size);
    if (start) memcpy(&number, start, size);
    return number;
}

/* False if the text is cut short, does not fit, or holds a terminator. */
static bool take_text(cursor *from, char *text, size_t size) {
    uint64_t length = take_number(from, 8);
    const uint8_t *start = take(from, length, 1);
    if (!start || length >= size || memchr(start, 0, (size_t)length)) return false;
    memcpy(text, start, (size_t)length);
    text[length] = '\0';
    return true;
}

/* Names go into messages, so they must be harmless in a terminal. */
static bool take_name(cursor *from, char name[MX_GGUF_NAME_SIZE]) {
    if (!take_text(from, name, MX_GGUF_NAME_SIZE)) return false;
    for (const char *letter = name; *letter; letter++)
        if (*letter < ' ' || *letter > '~') return false;
    return true;
}

static bool fail_damaged(const cursor *from, const char *expected, mx_error *error) {
    if (from->overran)
        return mx_fail(
            error, MX_ERROR_INPUT,
            "the file is cut short or damaged: it ends at byte %zu, inside %s" REPLACE_IT,
            from->size, expected);
    return mx_fail(error, MX_ERROR_INPUT,
                   "the file is damaged: expected %s before byte %zu" REPLACE_IT, expected,
                   from->at);
}

/* ---- The file's index ---- */

static bool read_header(cursor *from, size_t *values, size_t *tensors, mx_error *error) {
    const uint8_t *magic = take(from, 4, 1);
    if (!magic || memcmp(magic, MX_GGUF_MAGIC, 4) != 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected a GGUF file, but these %zu bytes do not start as one does",
                       from->size);
    uint32_t version = (uint32_t)take_number(from, 4);
    uint64_t tensor_count = take_number(from, 8), value_count = take_number(from, 8);
    if (from->overran) return fail_damaged(from, "the header", error);
    if (version != MX_GGUF_VERSION)
        return mx_fail(error, MX_ERROR_INPUT, "expected GGUF version %d, but the file says %u",
                       MX_GGUF_VERSION, (unsigned)version);
    if (value_count > MX_GGUF_MAX_ENTRIES || tensor_count > MX_GGUF_MAX_ENTRIES)
        return fail_damaged(from, "a possible number of entries", error);
    cursor ahead = *from;
    if (!take(&ahead, value_count + tensor_count, SMALLEST_ENTRY_BYTES))
        return fail_damaged(&ahead, "the list of entries", error);
    *values = (size_t)value_count;
    *tensors = (size_t)tensor_count;
    return true;
}

static bool read_value(cursor *from, entry *value) {
    static const uint8_t item_bytes[MX_VALUE_TYPES] = {1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};
    if (!take_name(from, value->name)) return false;
    uint64_t count = 1;
    value->type = (uint32_t)take_number(from, 4);
    if (value->type == MX_VALUE_ARRAY) {
        value->kind = ARRAY;
        value->type = (uint32_t)take_number(from, 4);
        count = take_number(from, 8);
    }
    if (value->type >= MX_VALUE_TYPES || value->type == MX_VALUE_ARRAY) return false;
    value->offset = from->at;
    value->count = (size_t)count;
    if (value->type != MX_VALUE_STRING) return take(from, count, item_bytes[value->type]) != NULL;
    for (; count > 0 && !from->overran; count--) take(from, take_number(from, 8), 1);
    return !from->overran;
}

static bool read_tensor(cursor *from, entry *into) {
    if (!take_name(from, into->name)) return false;
    uint64_t rank = take_number(from, 4), items = 1;
    if (rank > MX_GGUF_MAX_DIMENSIONS) return false;
    into->kind = TENSOR;
    into->tensor.rank = (int)rank;
    for (unsigned axis = 0; axis < MX_GGUF_MAX_DIMENSIONS; axis++) {
        uint64_t length = axis < rank ? take_number(from, 8) : 1;
        if (length == 0 || length > MX_MAX_MODEL_BYTES / items) return false;
        items *= length;
        into->tensor.shape[axis] = (int)length;
    }
    uint32_t type = (uint32_t)take_number(from, 4);
    uint64_t offset = take_number(from, 8);
    if (from->overran || !mx_gguf_item_bytes(type) || offset > MX_MAX_MODEL_BYTES) return false;
    into->tensor.type = (mx_gguf_type)type;
    into->offset = (size_t)offset;
    return true;
}

/* Tensors must follow each other. If they could overlap, a small file could claim any amount. */
static bool place_tensors(cursor *from, entry *tensors, size_t count, mx_error *error) {
    size_t start = mx_gguf_align(from->at);
    for (entry *next = tensors; next < tensors + count; next++) {
        take(from, mx_gguf_align(from->at) - from->at, 1);
        if (from->at != start + next->offset || from->overran)
            return fail_damaged(from, "a tensor", error);
        next->tensor.data = take(from, mx_gguf_tensor_bytes(&next->tensor), 1);
        if (from->overran) return fail_damaged(from, "a tensor", error);
    }
    return true;
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const entry *)first)->name, ((const entry *)second)->name);
}

static bool sort_entries(mx_gguf *gguf, size_t count, mx_error *error) {
    gguf->count = count;
    qsort(gguf->entries, count, sizeof(entry), compare_names);
    for (size_t index = 1; index < count; index++)
        if (compare_names(&gguf->entries[index - 1], &gguf->entries[index]) == 0)
            return mx_fail(error, MX_ERROR_INPUT,
                           "the file is damaged: it has \"%s\" twice" REPLACE_IT,
                           gguf->entries[index].name);
    return true;
}

static const entry *find(const mx_gguf *gguf, const char *name) {
    entry wanted;
    size_t size = strlen(name) + 1;
    if (size > sizeof wanted.name) return NULL;
    memcpy(wanted.name, name, size);
    return bsearch(&wanted, gguf->entries, gguf->count, sizeof(entry), compare_names);
}

/* ---- Values ---- */

/* Points `items` at the value's items, of which there must be at most `capacity`. */
static bool find_items(const mx_gguf *gguf, const char *key, entry_kind kind, uint32_t type,
                       int capacity, cursor *items, int *count, mx_error *error) {
    const entry *found = find(gguf, key);
    if (!found) return mx_fail(error, MX_ERROR_INPUT, "the file lacks \"%s\"", key);
    if (found->kind != kind || found->type != type)
        return mx_fail(error, MX_ERROR_INPUT, "\"%s\" should hold %s of GGUF type %u, but does not",
                       key, kind == ARRAY ? "an array" : "one value", (unsigned)type);
    if (found->count > (size_t)capacity)
        return mx_fail(error, MX_ERROR_LIMIT, "\"%s\" may have %d items, but has %zu", key,
                       capacity, found->count);
    *items = (cursor){.bytes = gguf->bytes, .size = gguf->size, .at = found->offset};
    *count = (int)found->count;
    return true;
}

static bool copy_numbers(const mx_gguf *gguf, const char *key, entry_kind kind, uint32_t type,
                         void *values, int capacity, int *count, mx_error *error) {
    _Static_assert(sizeof(int) == 4 && sizeof(float) == 4, "numbers are copied as they are");
    cursor items;
    if (!find_items(gguf, key, kind, type, capacity, &items, count, error)) return false;
    if (*count > 0) memcpy(values, items.bytes + items.at, (size_t)*count * 4);
    for (int index = 0; type == MX_VALUE_F32 && index < *count; index++)
        if (!isfinite(((float *)values)[index]))
            return mx_fail(error, MX_ERROR_INPUT, "\"%s\" holds a number that is not finite", key);
    return true;
}

static bool copy_texts(const mx_gguf *gguf, const char *key, entry_kind kind, char *texts,
                       size_t size, int capacity, int *count, mx_error *error) {
    cursor items;
    if (!find_items(gguf, key, kind, MX_VALUE_STRING, capacity, &items, count, error)) return false;
    for (int index = 0; index < *count; index++)
        if (!take_text(&items, texts + (size_t)index * size, size))
            return mx_fail(error, MX_ERROR_INPUT,
                           "\"%s\" should hold text of at most %zu bytes, none of them zero", key,
                           size - 1);
    return true;
}

bool mx_gguf_get_int(const mx_gguf *gguf, const char *key, int low, int high, int *value,
                     mx_error *error) {
    int count;
    if (!copy_numbers(gguf, key, SCALAR, MX_VALUE_I32, value, 1, &count, error)) return false;
    if (*value >= low && *value <= high) return true;
    return mx_fail(error, MX_ERROR_INPUT, "\"%s\" should be from %d to %d, but is %d", key, low,
                   high, *value);
}

bool mx_gguf_get_float(const mx_gguf *gguf, const char *key, float *value, mx_error *error) {
    int count;
    return copy_numbers(gguf, key, SCALAR, MX_VALUE_F32, value, 1, &count, error);
}

bool mx_gguf_get_string(const mx_gguf *gguf, const char *key, char *text, size_t size,
                        mx_error *error) {
    int count;
    return copy_texts(gguf, key, SCALAR, text, size, 1, &count, error);
}

bool mx_gguf_get_ints(const mx_gguf *gguf, const char *key, int *values, int capacity, int *count,
                      mx_error *error) {
    return copy_numbers(gguf, key, ARRAY, MX_VALUE_I32, values, capacity, count, error);
}

bool mx_gguf_get_floats(const mx_gguf *gguf, const char *key, float *values, int capacity,
                        int *count, mx_error *error) {
    return copy_numbers(gguf, key, ARRAY, MX_VALUE_F32, values, capacity, count, error);
}

bool mx_gguf_get_strings(const mx_gguf *gguf, const char *key, char *texts, size_t size,
                         int capacity, int *count, mx_error *error) {
    return copy_texts(gguf, key, ARRAY, texts, size, capacity, count, error);
}

bool mx_gguf_get_tensor(const mx_gguf *gguf, const char *name, mx_gguf_tensor *tensor,
                        mx_error *error) {
    const entry *found = find(gguf, name);
    if (!found || found->kind != TENSOR)
        return mx_fail(error, MX_ERROR_INPUT, "the file lacks the tensor \"%s\"", name);
    *tensor = found->tensor;
    return true;
}

bool mx_gguf_has(const mx_gguf *gguf, const char *name) { return find(gguf, name) != NULL; }

uint32_t mx_gguf_checksum(const mx_gguf *gguf) { return gguf->checksum; }

/* ---- Opening ---- */

static bool check_architecture(const mx_gguf *gguf, const char *expected, mx_error *error) {
    cursor text;
    int count;
    char stated[MX_GGUF_NAME_SIZE];
    if (!find_items(gguf, MX_GGUF_ARCHITECTURE_KEY, SCALAR, MX_VALUE_STRING, 1, &text, &count,
                    error))
        return false;
    if (!take_name(&text, stated)) return fail_damaged(&text, "the kind of file", error);
    if (strcmp(stated, expected) == 0) return true;
    return mx_fail(error, MX_ERROR_INPUT, "expected a \"%s\" file, but this is a \"%s\" file",
                   expected, stated);
}

static bool check_sum(mx_gguf *gguf, mx_error *error) {
    cursor stored;
    int count;
    if (!find_items(gguf, MX_GGUF_CHECKSUM_KEY, SCALAR, MX_VALUE_U32, 1, &stored, &count, error))
        return false;
    gguf->checksum = mx_gguf_crc32(gguf->bytes, gguf->size, stored.at);
    uint32_t stated = (uint32_t)take_number(&stored, 4);
    if (stated == gguf->checksum) return true;
    return mx_fail(error, MX_ERROR_INPUT,
                   "the file is damaged: its checksum should be %08x, but is %08x" REPLACE_IT,
                   (unsigned)stated, (unsigned)gguf->checksum);
}

static bool read_file(mx_gguf *gguf, const char *architecture, mx_error *error) {
    cursor from = {.bytes = gguf->bytes, .size = gguf->size};
    size_t values, tensors;
    if (!read_header(&from, &values, &tensors, error)) return false;
    gguf->entries = mx_allocate(values + tensors, sizeof(entry), error);
    if (!gguf->entries) return false;

    for (size_t index = 0; index < values; index++)
        if (!read_value(&from, &gguf->entries[index])) return fail_damaged(&from, "a value", error);
    /* Before the tensors, whose types in another program's file would read as damage. */
    if (!sort_entries(gguf, values, error) || !check_architecture(gguf, architecture, error))
        return false;

    for (size_t index = values; index < values + tensors; index++)
        if (!read_tensor(&from, &gguf->entries[index]))
            return fail_damaged(&from, "a tensor's description", error);
    return place_tensors(&from, gguf->entries + values, tensors, error) &&
           sort_entries(gguf, values + tensors, error) && check_sum(gguf, error);
}

bool mx_gguf_open(const void *bytes, size_t size, const char *architecture, mx_gguf **gguf,
                  mx_error *error) {
    *gguf = NULL;
    if (size > MX_MAX_MODEL_BYTES)
        return mx_fail(error, MX_ERROR_LIMIT, "a model may have %d MiB, but this has %zu bytes",
                       MX_MAX_MODEL_BYTES >> 20, size);
    mx_gguf *opened = mx_allocate(1, sizeof *opened, error);
    if (!opened) return false;
    opened->bytes = bytes;
    opened->size = size;
    if (!read_file(opened, architecture, error)) {
        mx_gguf_close(opened);
        return false;
    }
    *gguf = opened;
    return true;
}

void mx_gguf_close(mx_gguf *gguf) {
    if (!gguf) return;
    mx_free(gguf->entries);
    mx_free(gguf);
}
