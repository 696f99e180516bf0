#include "io/xlsx.h"

#define WAY_ROUND "save the sheet as \"CSV UTF-8\""

#if MX_HAS_XLSX

#include "base/memory.h"
#include "io/csv_reader.h"
#include "io/csv_writer.h"

#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

/* A small file can unpack to any size, and a parsed part takes some twenty times its own. */
enum { MAX_PART_BYTES = 16 << 20, MAX_TEXT_BYTES = 64 << 20, MAX_ROWS = 1 << 20 };

typedef struct {
    zip_t *archive;
    xmlDoc *book, *relations, *strings, *sheet;
    /* The texts that cells refer to by number, as CSV. One may be used any number of times. */
    char *shared;
    long *shared_starts; /* of each, and then their end */
    long shared_count;
} workbook;

static bool fail_as_damaged(mx_error *error) {
    return mx_fail(error, MX_ERROR_INPUT, "it could not be read as an Excel workbook; " WAY_ROUND);
}

static bool fail_as_large(mx_error *error) {
    return mx_fail(error, MX_ERROR_LIMIT, "it is too large to be read as a workbook; " WAY_ROUND);
}

static bool fail_for_memory(mx_error *error) {
    return mx_fail(error, MX_ERROR_MEMORY, "out of memory while reading a worksheet");
}

static bool close_text(FILE *stream, mx_error *error) {
    const bool whole = !ferror(stream);
    return (fclose(stream) == 0 && whole) || fail_for_memory(error);
}

/* The first element of this name from `node` on, or NULL. */
static const xmlNode *find(const xmlNode *node, const char *name) {
    while (node && (node->type != XML_ELEMENT_NODE || strcmp((const char *)node->name, name) != 0))
        node = node->next;
    return node;
}

static const xmlNode *child(const xmlNode *node, const char *name) {
    return node ? find(node->children, name) : NULL;
}

static const xmlNode *next_alike(const xmlNode *node) {
    return find(node->next, (const char *)node->name);
}

static const char *text_of(const xmlNode *first_child) {
    return first_child && first_child->content ? (const char *)first_child->content : "";
}

/* In any namespace; "" if there is none. */
static const char *attribute(const xmlNode *node, const char *name) {
    const xmlAttr *found = xmlHasProp(node, (const xmlChar *)name);
    return found ? text_of(found->children) : "";
}

static bool read_part(const workbook *book, const char *name, xmlDoc **part, mx_error *error) {
    zip_stat_t facts;
    if (zip_stat(book->archive, name, ZIP_FL_NOCASE, &facts) != 0) return fail_as_damaged(error);
    if (facts.size > MAX_PART_BYTES) return fail_as_large(error);
    char *text = mx_allocate((size_t)facts.size + 1, 1, error);
    if (!text) return false;
    zip_file_t *file = zip_fopen_index(book->archive, facts.index, 0);
    /* Reading on to the end checks the CRC. */
    if (file && zip_fread(file, text, facts.size) == (zip_int64_t)facts.size &&
        zip_fread(file, text + facts.size, 1) == 0)
        *part = xmlReadMemory(text, (int)facts.size, NULL, NULL,
                              XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_NOERROR |
                                  XML_PARSE_NOWARNING);
    if (file) zip_fclose(file);
    mx_free(text);
    /* No workbook has a DTD, whose entities could stand for any amount of text. */
    return (*part && !(*part)->intSubset) || fail_as_damaged(error);
}

/* Reads the part whose relation has an attribute that ends in `value`, if there is one. */
static bool read_related(const workbook *book, const char *name, const char *value, xmlDoc **part,
                         mx_error *error) {
    const xmlNode *relation = child(xmlDocGetRootElement(book->relations), "Relationship");
    for (; relation; relation = next_alike(relation)) {
        if (strcmp(mx_path_name(attribute(relation, name)), value) != 0) continue;
        const char *target = attribute(relation, "Target");
        char path[MX_MAX_PATH];
        return mx_path_format(path, error, "%s%s", *target == '/' ? "" : "xl/",
                              target + (*target == '/')) &&
               read_part(book, path, part, error);
    }
    return true;
}

/* Text is whole, or in runs that each have their own font. */
static void write_rich_text(FILE *stream, const xmlNode *item) {
    char text[1024] = "";
    const xmlNode *whole = child(item, "t");
    for (const xmlNode *run = child(item, "r"); run; run = next_alike(run))
        if (child(run, "t"))
            strncat(text, text_of(child(run, "t")->children), sizeof text - strlen(text) - 1);
    mx_csv_write_text(stream, whole ? text_of(whole->children) : text);
}

static bool read_shared_strings(workbook *book, mx_error *error) {
    if (!read_related(book, "Type", "sharedStrings", &book->strings, error)) return false;
    xmlNode *root = xmlDocGetRootElement(book->strings);
    book->shared_starts = mx_allocate(xmlChildElementCount(root) + 1, sizeof(long), error);
    if (!book->shared_starts) return false;
    size_t size;
    FILE *stream = open_memstream(&book->shared, &size);
    if (!stream) return fail_for_memory(error);
    for (const xmlNode *item = child(root, "si"); item; item = next_alike(item)) {
        write_rich_text(stream, item);
        book->shared_starts[++book->shared_count] = ftell(stream);
    }
    return close_text(stream, error);
}

static bool read_worksheet(workbook *book, int worksheet, mx_error *error) {
    if (!read_part(book, "xl/workbook.xml", &book->book, error) ||
        !read_part(book, "xl/_rels/workbook.xml.rels", &book->relations, error))
        return false;
    const xmlNode *sheet = child(child(xmlDocGetRootElement(book->book), "sheets"), "sheet");
    for (; sheet && worksheet > 0; worksheet--) sheet = next_alike(sheet);
    return !sheet || (read_related(book, "Id", attribute(sheet, "id"), &book->sheet, error) &&
                      read_shared_strings(book, error));
}

static bool write_cell(FILE *stream, const workbook *book, const xmlNode *cell, mx_error *error) {
    const xmlNode *value = child(cell, "v");
    if (!value) {
        write_rich_text(stream, child(cell, "is"));
    } else if (strcmp(attribute(cell, "t"), "s") == 0) {
        long index = strtol(text_of(value->children), NULL, 10);
        if (index < 0 || index >= book->shared_count) return fail_as_damaged(error);
        const long *start = &book->shared_starts[index];
        fwrite(book->shared + *start, 1, (size_t)(start[1] - *start), stream);
    } else {
        mx_csv_write_text(stream, text_of(value->children));
    }
    return ftell(stream) <= MAX_TEXT_BYTES || fail_as_large(error);
}

/* "C7" is in column 3. A cell that does not say gets 0. */
static int column_of(const xmlNode *cell) {
    int column = 0;
    for (const char *at = attribute(cell, "r"); *at >= 'A' && *at <= 'Z'; at++)
        if (column <= MX_MAX_COLUMNS) column = 26 * column + (*at - 'A' + 1);
    return column;
}

static bool write_row(FILE *stream, const workbook *book, const xmlNode *row, mx_error *error) {
    int column = 1;
    for (const xmlNode *cell = child(row, "c"); cell; cell = next_alike(cell), column++) {
        if (column_of(cell) > MX_MAX_COLUMNS) return fail_as_damaged(error);
        for (int own = column_of(cell); column < own; column++) fputc(',', stream);
        if (!write_cell(stream, book, cell, error)) return false;
        if (next_alike(cell)) fputc(',', stream);
    }
    fputc('\n', stream);
    return true;
}

static bool write_rows(FILE *stream, const workbook *book, mx_error *error) {
    const xmlNode *row = child(child(xmlDocGetRootElement(book->sheet), "sheetData"), "row");
    for (long number = 1; row; row = next_alike(row), number++) {
        long own = strtol(attribute(row, "r"), NULL, 10);
        if (own > MAX_ROWS) return fail_as_damaged(error);
        for (; number < own; number++) fputc('\n', stream);
        if (!write_row(stream, book, row, error)) return false;
    }
    return true;
}

static bool convert(const workbook *book, mx_bytes *csv, mx_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) return fail_for_memory(error);
    bool ok = write_rows(stream, book, error);
    ok = close_text(stream, error) && ok;
    *csv = (mx_bytes){ok ? mx_allocate(size + 1, 1, error) : NULL, size};
    if (csv->data) memcpy(csv->data, text, size);
    free(text);
    return csv->data != NULL;
}

bool mx_xlsx_read(const char *path, int worksheet, mx_bytes *csv, mx_error *error) {
    /* This makes it an input, which no output may replace. */
    FILE *stream = mx_file_open(path, error);
    if (!stream) return false;
    fclose(stream);
    workbook book = {.archive = zip_open(path, ZIP_RDONLY, NULL)};
    bool ok = book.archive ? read_worksheet(&book, worksheet, error) && convert(&book, csv, error)
                           : fail_as_damaged(error);
    xmlDoc *parts[] = {book.book, book.relations, book.strings, book.sheet};
    for (int i = 0; i < MX_COUNT(parts); i++) xmlFreeDoc(parts[i]);
    free(book.shared);
    mx_free(book.shared_starts);
    if (book.archive) zip_discard(book.archive);
    return ok || mx_fail_in(error, "%s", path);
}

#else

bool mx_xlsx_read(const char *path, int worksheet, mx_bytes *csv, mx_error *error) {
    (void)worksheet, (void)csv;
    return mx_fail(error, MX_ERROR_UNAVAILABLE,
                   "%s: this build reads no Excel workbooks; " WAY_ROUND
                   ", or install libzip-dev and libxml2-dev and build again",
                   path);
}

#endif
