#include "report/html.h"

#include "base/memory.h"

#include <stdarg.h>
#include <string.h>

extern const unsigned char mx_page_style[];

static const char HEAD[] =
    "<!doctype html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'\">\n"
    "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
    "<link rel=icon href='data:,'>\n";

static const char CAUTION[] =
    "<p class=caution><strong>Labels describe facial movement.</strong> They do not reveal what a "
    "person feels, or whether they lie. The EU AI Act, Article 5(1)(f), bans inferring emotions at "
    "work and in education, except for medical or safety reasons.</p>\n";

static void write_text(FILE *page, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(page, "&#%d;", *text);
        else
            fputc((unsigned char)*text < ' ' ? '?' : *text, page);
    }
}

void mx_html(FILE *page, const char *markup, ...) {
    va_list texts;
    va_start(texts, markup);
    for (const char *slot; (slot = strstr(markup, "%s")); markup = slot + 2) {
        fwrite(markup, 1, (size_t)(slot - markup), page);
        write_text(page, va_arg(texts, const char *));
    }
    fputs(markup, page);
    va_end(texts);
}

bool mx_page_check(const char *path, const char *other_output, mx_error *error) {
    if (other_output && strcmp(path, other_output) == 0)
        return mx_fail(error, MX_ERROR_ARGUMENT, "two outputs are named %s; give each its own file",
                       path);
    if (!mx_output_check(path, error)) return false;
    /* "--report *.mp4" would otherwise replace the first video. */
    if (mx_file_exists(path) && !mx_path_has_extension(path, ".html") &&
        !mx_path_has_extension(path, ".htm"))
        return mx_fail(error, MX_ERROR_INPUT,
                       "%s exists and may be an input, so it will not be overwritten; give the "
                       "report a name that ends in .html",
                       path);
    return true;
}

bool mx_page_open(const char *path, const char *other_output, const char *title, mx_output *page,
                  mx_error *error) {
    if (!mx_page_check(path, other_output, error) || !mx_output_open(path, page, error))
        return false;
    fprintf(page->stream, "%s<style>\n%s</style>\n", HEAD, (const char *)mx_page_style);
    mx_html(page->stream,
            "<title>%s &middot; microexpr</title>\n</head>\n<body>\n"
            "<header><p class=brand>microexpr <span>%s</span></p><h1>%s</h1></header>\n<main>\n",
            title, mx_version(), title);
    fputs(CAUTION, page->stream);
    return true;
}

bool mx_page_commit(mx_output *page, mx_error *error) {
    fputs("</main>\n</body>\n</html>\n", page->stream);
    return mx_output_commit(page, error);
}

void mx_html_jpeg_url(FILE *page, mx_bytes jpeg) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fputs("data:image/jpeg;base64,", page);
    for (size_t at = 0; at < jpeg.size; at += 3) {
        size_t left = jpeg.size - at;
        uint32_t bits = 0;
        for (size_t byte = 0; byte < 3; byte++)
            bits = bits << 8 | (byte < left ? jpeg.data[at + byte] : 0);
        char group[4] = {'=', '=', '=', '='};
        for (size_t digit = 0; digit < 4 && digit <= left; digit++)
            group[digit] = DIGITS[bits >> (18 - 6 * digit) & 63];
        fwrite(group, 1, sizeof group, page);
    }
}

void mx_html_bar(FILE *page, const char *name, double share, const char *classes) {
    mx_html(page, "<li class='%s'><span>%s</span>", classes, name);
    fprintf(page, "<i style='--share:%.3f'></i><b>%.0f%%</b></li>\n", share, 100 * share);
}

const char *mx_html_colour(int index) {
    static const char *const CLASSES[] = {"c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7"};
    return CLASSES[index % MX_COUNT(CLASSES)];
}
