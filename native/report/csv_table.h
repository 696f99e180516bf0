/* Results as CSV, for the command line and for the npm package. */
#ifndef MX_REPORT_CSV_TABLE_H
#define MX_REPORT_CSV_TABLE_H

#include "microexpr.h"

#include <stdio.h>

enum { MX_PROBABILITY_DECIMALS = 4 };

typedef struct {
    FILE *stream;
    void (*write_text)(FILE *stream, const char *text); /* such as mx_csv_write_text */
    const char *input;
    const char *classes[MX_MAX_CLASSES];
    int action_units[MX_MAX_ACTION_UNITS];
    int class_count, action_unit_count;
} mx_csv_table;

void mx_csv_table_header(const mx_csv_table *table);
void mx_csv_table_event(const mx_csv_table *table, const mx_event *event);
/* `failure` is the message of an input that could not be analysed, or NULL. */
void mx_csv_table_no_event(const mx_csv_table *table, const char *failure);
void mx_csv_table_unjudged(const mx_csv_table *table, const mx_unjudged *stretch);

#endif
