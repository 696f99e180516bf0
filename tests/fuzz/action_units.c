#include "fuzz/support/fuzz.h"

#include "io/action_units.h"

/* No unit is present unless the text has its number. */
void fuzz_action_units(fuzz_input input) {
    char *text = (char *)copy_of(input);
    mx_action_units units;
    mx_error error = {0};
    if (succeeded(mx_action_units_parse(text, &units, &error), &error)) {
        for (int number = 0; number < MX_ACTION_UNIT_NUMBERS; number++) {
            if (units.states[number] < MX_UNIT_PRESENT) continue;
            char digits[4];
            snprintf(digits, sizeof digits, "%d", number);
            require(units.states[number] == MX_UNIT_PRESENT && strstr(text, digits));
        }
    }
    free(text);
}
