#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void mx_set_error(mx_error *error, mx_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void mx_prefix_error(mx_error *error, const char *format, ...) {
    mx_error cause = *error;
    /* The cause matters more than the place, so a long path is what gets cut. */
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    mx_set_error(error, cause.status, "%s: %s", place, cause.message);
}
