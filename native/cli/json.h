/* JSON results. Build them with Jansson, inside `#if MX_HAS_JANSSON`. */
#ifndef MX_CLI_JSON_H
#define MX_CLI_JSON_H

#include "base/error.h"

/* Fails in a build without Jansson. Call it before the work whose result is wanted as JSON. */
bool mx_json_check(mx_error *error);

#if MX_HAS_JANSSON
#include <jansson.h>

/* A user's text as a JSON string. If it is not UTF-8, its bytes past ASCII become '?'. */
json_t *mx_json_text(const char *text);
/* A number rounded to `decimals` places; null if it is not finite. */
json_t *mx_json_number(double number, int decimals);
/* These add `value` to an object or an array, and return that. If memory runs out, or ran out while
 * either was made, they release both and give NULL. */
json_t *mx_json_with(json_t *object, const char *key, json_t *value);
json_t *mx_json_and_then(json_t *array, json_t *value);
/* Prints `value` on one line of standard output, and releases it. NULL is out of memory. */
bool mx_json_print(json_t *value, mx_error *error);
#endif

#endif
