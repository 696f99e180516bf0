#include "cli/terminal.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_LINE_BYTES = 2048 };

static const char ERASE_LINE[] = "\r\033[K";
static atomic_bool status_shown;

/* The bytes of the control character at `text`: 0 if it is none, 2 for UTF-8's U+0080 to U+009F. */
static int control_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < ' ' || bytes[0] == 0x7f) return 1;
    return bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] <= 0x9f ? 2 : 0;
}

/* Takes one byte from `*text`, or a whole control character as '?'. */
static char take_harmless(const char **text) {
    int length = control_length(*text);
    if (length == 0) return *(*text)++;
    *text += length;
    return '?';
}

int mx_print_text(FILE *stream, const char *text) {
    int characters = 0;
    while (*text) {
        char byte = take_harmless(&text);
        characters += ((unsigned char)byte & 0xc0) != 0x80;
        fputc(byte, stream);
    }
    return characters;
}

void mx_copy_harmless(const char *text, char *copy, size_t size) {
    size_t length = 0;
    while (*text && length < size - 1) copy[length++] = take_harmless(&text);
    copy[length] = '\0';
}

/* One write, so that lines from several threads do not mix. */
static void print_line(const char *text, bool is_status) {
    char line[MAX_LINE_BYTES];
    mx_copy_harmless(text, line, sizeof line);
    bool erase = atomic_exchange(&status_shown, is_status && *line);
    fprintf(stderr, "%s%s%s", erase ? ERASE_LINE : "", line, is_status ? "" : "\n");
}

void mx_note(const char *format, ...) {
    char text[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_line(text, false);
}

void mx_print_error(const mx_error *error) { mx_note("microexpr: %s", error->message); }

void mx_show_status(const char *text) { print_line(text, true); }
