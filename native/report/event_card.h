#ifndef MX_REPORT_EVENT_CARD_H
#define MX_REPORT_EVENT_CARD_H

#include "analysis/analysis.h"

/* The inside of a card that shows an event with its exhibit. */
void mx_write_event_card(FILE *page, const mx_model *model, const mx_finding *finding,
                         size_t number);

#endif
