/* The ways to write an evaluation: on standard output, as CSV, and as sections of a page. */
#ifndef MX_REPORT_EVALUATION_H
#define MX_REPORT_EVALUATION_H

#include "cli/json.h"
#include "scoring/evaluation.h"

#include <stdio.h>

void mx_evaluation_print(const mx_evaluation *evaluation);
bool mx_evaluation_print_json(const mx_evaluation *evaluation, mx_error *error);
#if MX_HAS_JANSSON
/* What mx_evaluation_print_json prints; NULL if memory ran out. */
json_t *mx_evaluation_json(const mx_evaluation *evaluation);
#endif
/* A row for each clip. Check the path with mx_output_check before the long work. */
bool mx_evaluation_write_csv(const mx_evaluation *evaluation, const char *path, mx_error *error);
void mx_write_evaluation_sections(FILE *page, const mx_evaluation *evaluation);

#endif
