#include "report/wording.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

MX_PRINTF(1) static mx_phrase phrase(const char *format, ...) {
    mx_phrase made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

mx_phrase mx_time_phrase(double ms) {
    long long whole_ms = llround(ms), seconds = whole_ms / 1000, minutes = seconds / 60;
    if (minutes < 60) return phrase("%lld:%02lld.%03lld", minutes, seconds % 60, whole_ms % 1000);
    return phrase("%lld:%02lld:%02lld.%03lld", minutes / 60, minutes % 60, seconds % 60,
                  whole_ms % 1000);
}

mx_phrase mx_totals_phrase(mx_totals totals) {
    long long frames = totals.frames, with_face = totals.frames_with_face;
    double seconds = totals.duration_ms / 1000;
    if (with_face == frames)
        return phrase("%lld frame%s, %.1f s", frames, mx_plural(frames), seconds);
    return phrase("%lld frames, %.1f s, a face in %lld of them", frames, seconds, with_face);
}

mx_phrase mx_action_unit_phrase(int number) {
    const char *words = mx_action_unit_words(number);
    return words ? phrase("%s", words) : phrase("AU%d", number);
}

const char *mx_no_events_sentence(const mx_analysis *analysis) {
    return analysis->unjudged_count > 0
               ? "No expression was found where a face could be judged."
               : "No expression was found: the face did not move enough to show one.";
}
