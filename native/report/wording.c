#include "report/wording.h"

#include <math.h>
#include <string.h>

mx_phrase mx_time_phrase(double ms) {
    long long whole_ms = llround(ms), seconds = whole_ms / 1000, minutes = seconds / 60;
    if (minutes < 60)
        return mx_phrase_of("%lld:%02lld.%03lld", minutes, seconds % 60, whole_ms % 1000);
    return mx_phrase_of("%lld:%02lld:%02lld.%03lld", minutes / 60, minutes % 60, seconds % 60,
                        whole_ms % 1000);
}

mx_phrase mx_tick_phrase(double ms) {
    mx_phrase time = mx_time_phrase(ms);
    char *last = time.text + strlen(time.text) - 1;
    while (*last == '0') *last-- = '\0';
    if (*last == '.') *last = '\0';
    return time;
}

mx_phrase mx_totals_phrase(mx_totals totals) {
    long long frames = totals.frames, with_face = totals.frames_with_face;
    double seconds = totals.duration_ms / 1000;
    if (with_face == frames)
        return mx_phrase_of("%lld frame%s, %.1f s", frames, mx_plural(frames), seconds);
    return mx_phrase_of("%lld frames, %.1f s, a face in %lld of them", frames, seconds, with_face);
}

mx_phrase mx_action_unit_phrase(int number) {
    const char *words = mx_action_unit_words(number);
    return words ? mx_phrase_of("%s", words) : mx_phrase_of("AU%d", number);
}

mx_phrase mx_numbered_unit_phrase(int number) {
    const char *words = mx_action_unit_words(number);
    return mx_phrase_of("AU%d %s", number, words ? words : "");
}

const char *mx_kind_words(const mx_event *event) {
    if (event->kind == MX_KIND_UNKNOWN) return "truncated";
    return event->truncated ? "macro, truncated" : mx_kind_name(event->kind);
}

mx_phrase mx_unjudged_phrase(const mx_unjudged *stretch) {
    return mx_phrase_of("Face %d was not judged from %s to %s: %s.", stretch->face,
                        mx_time_phrase(stretch->from_ms).text, mx_time_phrase(stretch->to_ms).text,
                        mx_reason_words(stretch->reason));
}

const char *mx_no_events_sentence(const mx_analysis *analysis) {
    return analysis->unjudged_count > 0
               ? "No expression was found where a face could be judged."
               : "No expression was found. Blinks, speech and head motion do not count.";
}
