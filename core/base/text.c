#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

void *mx_format_into(void *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
