/* An analysis as a section of a page (html.h): a timeline for each face, then each event. */
#ifndef MX_REPORT_ANALYSIS_PAGE_H
#define MX_REPORT_ANALYSIS_PAGE_H

#include "analysis/analysis.h"

/* The analysis must have been run with evidence. `number` tells it from the page's others. */
void mx_write_analysis_section(FILE *page, const mx_analysis *analysis, int number);
/* Once, after the sections. */
void mx_write_analysis_notes(FILE *page, const mx_model *model, const mx_settings *settings);

#endif
