/* Action units as coders write them: "4+L10", "(R6 or R12) + R15", "AU12B", "none". */
#ifndef MX_IO_ACTION_UNITS_H
#define MX_IO_ACTION_UNITS_H

#include "base/error.h"

enum { MX_ACTION_UNIT_NUMBERS = 100 }; /* FACS numbers are below this */

typedef enum { MX_UNIT_UNKNOWN, MX_UNIT_ABSENT, MX_UNIT_PRESENT } mx_unit_state;

/* All zeros: nothing is known. */
typedef struct {
    uint8_t states[MX_ACTION_UNIT_NUMBERS]; /* an mx_unit_state for each FACS number */
} mx_action_units;

/* Sides and strengths are dropped. Units that are not named are absent. A unit that is doubted
 * ("4?"), has a remark ("ref(7)") or is one of several choices ("6 or 12") is unknown, as are all
 * for "" and "?". */
bool mx_action_units_parse(const char *text, mx_action_units *units, mx_error *error);

#endif
