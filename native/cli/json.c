#include "cli/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool mx_json_check(mx_error *error) {
    return MX_HAS_JANSSON ||
           mx_fail(
               error, MX_ERROR_UNAVAILABLE,
               "this build cannot print JSON; install Jansson (libjansson-dev) and build again");
}

#if MX_HAS_JANSSON

json_t *mx_json_text(const char *text) {
    json_t *value = json_string(text);
    if (value) return value;
    char *ascii = strdup(text);
    if (!ascii) return NULL;
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at > 0x7f) *at = '?';
    value = json_string(ascii);
    free(ascii);
    return value;
}

json_t *mx_json_number(double number, int decimals) {
    double scale = pow(10, decimals);
    return isfinite(number) ? json_real(round(number * scale) / scale) : json_null();
}

json_t *mx_json_with(json_t *object, const char *key, json_t *value) {
    json_t *name = mx_json_text(key);
    bool added = json_object_set_new(object, json_string_value(name), value) == 0;
    json_decref(name);
    if (!added) json_decref(object);
    return added ? object : NULL;
}

json_t *mx_json_and_then(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0) return array;
    json_decref(array);
    return NULL;
}

bool mx_json_print(json_t *value, mx_error *error) {
    /* With 15 digits, a rounded number prints as it was rounded. */
    char *text = value ? json_dumps(value, JSON_REAL_PRECISION(15) | JSON_ENSURE_ASCII) : NULL;
    json_decref(value);
    if (!text) return mx_fail(error, MX_ERROR_MEMORY, "out of memory while writing JSON");
    puts(text);
    free(text);
    return true;
}

#endif
