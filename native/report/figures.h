/* Headline figures and tables, for pages of scores. */
#ifndef MX_REPORT_FIGURES_H
#define MX_REPORT_FIGURES_H

#include "base/text.h"
#include "learn/metrics.h"

#include <stdio.h>

enum { MX_MOST_LISTED_ROWS = 500 }; /* of mistakes; a page with more is of no use to a reader */

typedef struct {
    const char *name;
    double value;
    mx_phrase note; /* shown under it */
} mx_figure;

void mx_html_figures(FILE *page, const mx_figure *figures, int count);
/* Warns if the model was trained on `known` of the subjects, unless that is 0. */
void mx_html_known_subjects(FILE *page, int known, int subjects);

/* Begins a section with a table. `columns` ends with NULL. */
void mx_html_table_begin(FILE *page, const char *title, const char *classes,
                         const char *const *columns);
/* Says that a list goes on, unless `rows` is 0. */
void mx_html_left_out(FILE *page, size_t rows);
/* Ends the table and its section. */
void mx_html_table_end(FILE *page, size_t rows_left_out);

/* A table of yes-or-no questions, a row for each. */
void mx_html_detections_begin(FILE *page, const char *title, const char *first_column);
void mx_html_detections_row(FILE *page, const char *name, mx_detections counts);

/* A section with the confusion matrix, shaded by each row's shares. */
void mx_html_confusion(FILE *page, const mx_tally *tally, const mx_model *model);

#endif
