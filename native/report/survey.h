/* The ways to write a survey: on standard output, and as sections of a page (html.h). */
#ifndef MX_REPORT_SURVEY_H
#define MX_REPORT_SURVEY_H

#include "spotting/survey.h"

#include <stdio.h>

void mx_survey_print(const mx_survey *survey);
bool mx_survey_print_json(const mx_survey *survey, mx_error *error);
void mx_write_survey_sections(FILE *page, const mx_survey *survey);

#endif
