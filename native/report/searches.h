/* The ways to write what PSO did: on standard output, and as sections of a page (html.h). */
#ifndef MX_REPORT_SEARCHES_H
#define MX_REPORT_SEARCHES_H

#include "cli/json.h"
#include "scoring/searches.h"

#include <stdio.h>

/* A line for each source that was searched, after `prefix`. */
void mx_searches_print(mx_searches searches, const char *prefix);
#if MX_HAS_JANSSON
/* Adds the key "pso" to an object, as mx_json_with does, if any source was searched. */
json_t *mx_json_with_searches(json_t *object, mx_searches searches);
#endif
void mx_write_search_sections(FILE *page, mx_searches searches);

#endif
