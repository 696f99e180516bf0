/* What PSO did, as sections of a page (html.h). */
#ifndef MX_REPORT_SEARCH_PAGE_H
#define MX_REPORT_SEARCH_PAGE_H

#include "train/searches.h"

void mx_write_search_sections(FILE *page, mx_searches searches);

#endif
