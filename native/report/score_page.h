/* Scores as sections of a page (html.h). */
#ifndef MX_REPORT_SCORE_PAGE_H
#define MX_REPORT_SCORE_PAGE_H

#include "train/evaluation.h"

#include <stdio.h>

void mx_write_evaluation_sections(FILE *page, const mx_evaluation *evaluation);

#endif
