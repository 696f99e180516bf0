#ifndef MX_BASE_ERROR_H
#define MX_BASE_ERROR_H

#include "microexpr.h"

#ifdef __GNUC__
#define MX_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define MX_PRINTF(format_at)
#endif

MX_PRINTF(3) void mx_set_error(mx_error *error, mx_status status, const char *format, ...);
MX_PRINTF(2) void mx_prefix_error(mx_error *error, const char *format, ...);

/* Both are false, for `return mx_fail(..)`. As macros, they show that to static analysis. */
#define mx_fail(...) (mx_set_error(__VA_ARGS__), mx_false())
/* Says where an error that is already set arose: "clips.csv, row 14" + ": " + the message. */
#define mx_fail_in(...) (mx_prefix_error(__VA_ARGS__), mx_false())

static inline bool mx_false(void) { return false; }

#endif
