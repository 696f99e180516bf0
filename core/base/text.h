/* Short texts that are passed by value, and so need no freeing. */
#ifndef MX_BASE_TEXT_H
#define MX_BASE_TEXT_H

#include "base/error.h"

enum { MX_NAME_SIZE = 128 }; /* bytes, with the terminator */

typedef struct {
    char text[MX_NAME_SIZE];
} mx_name;

/* Has room for a name and some words around it. */
typedef struct {
    char text[2 * MX_NAME_SIZE];
} mx_phrase;

/* Returns `text`. */
MX_PRINTF(3) void *mx_format_into(void *text, size_t size, const char *format, ...);

/* Formats as printf does, into a struct that holds only its text. What does not fit is cut. */
#define MX_TEXT_OF(type, ...) (*(type *)mx_format_into(&(type){""}, sizeof(type), __VA_ARGS__))
#define mx_name_of(...) MX_TEXT_OF(mx_name, __VA_ARGS__)
#define mx_phrase_of(...) MX_TEXT_OF(mx_phrase, __VA_ARGS__)

/* The ending of a noun that is counted. */
static inline const char *mx_plural(int64_t count) { return count == 1 ? "" : "s"; }

#endif
