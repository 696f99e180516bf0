/* The ways to print an analysis on standard output. Each is in the file of its name. */
#ifndef MX_REPORT_FORMATS_H
#define MX_REPORT_FORMATS_H

#include "analysis/analysis.h"
#include "report/csv_table.h"

/* Prints nothing for a failed analysis. */
void mx_print_table(const mx_analysis *analysis);

/* One line. Needs mx_json_check to have passed. */
bool mx_print_json_line(const mx_analysis *analysis, mx_error *error);

void mx_print_csv_header(const mx_model *model);
/* A row for each event and unjudged stretch, or else one row that says why there is no event. */
void mx_print_csv_rows(const mx_analysis *analysis);

#endif
