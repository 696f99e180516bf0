#include "report/analysis_page.h"

#include "model/model.h"
#include "report/event_card.h"
#include "report/html.h"
#include "report/plot.h"
#include "report/wording.h"

#include <inttypes.h>
#include <math.h>

/* A plot is never scaled to less, or a still face's noise would fill it. */
static const float LEAST_TOP_PX = 1;
/* Narrower bands than this share of the timeline have no room for words. */
static const double LEAST_WORDED_SHARE = 0.25;
/* With more events, their numbers on the timeline would cover each other. */
enum { MOST_NUMBERED_EVENTS = 30 };

typedef struct {
    FILE *page;
    const mx_analysis *analysis;
    int number;
} section;

static mx_phrase event_id(const section *self, size_t index) {
    return mx_phrase_of("event-%d-%zu", self->number, index + 1);
}

static void write_event_band(const section *self, const mx_plot *plot, size_t index) {
    const mx_event *event = &self->analysis->findings[index].event;
    bool numbered = self->analysis->finding_count <= MOST_NUMBERED_EVENTS;
    mx_plot_band(
        plot, (mx_band){.from = event->onset.ms,
                        .to = event->offset.ms,
                        .classes = mx_phrase_of("event %s%s", mx_html_colour(event->label),
                                                event->uncertain ? " doubted" : "")
                                       .text,
                        .text = numbered ? mx_phrase_of("%zu", index + 1).text : NULL,
                        .tooltip = mx_phrase_of(
                                       "Event %zu: %s%s, %s", index + 1,
                                       mx_model_class_name(self->analysis->model, event->label),
                                       event->uncertain ? " (uncertain)" : "", mx_kind_words(event))
                                       .text,
                        .link = mx_phrase_of("#%s", event_id(self, index).text).text});
}

static void write_unjudged_band(const mx_plot *plot, const mx_unjudged *stretch) {
    const char *reason = mx_reason_words(stretch->reason);
    bool wide = stretch->to_ms - stretch->from_ms >= LEAST_WORDED_SHARE * plot->right;
    mx_plot_band(plot, (mx_band){.from = stretch->from_ms,
                                 .to = stretch->to_ms,
                                 .classes = "unjudged",
                                 .text = wide ? reason : NULL,
                                 .tooltip = mx_unjudged_phrase(stretch).text});
}

static void write_lane(const section *self, int face) {
    const mx_analysis *analysis = self->analysis;
    const mx_lane *lane = &analysis->timeline.lanes[face];
    mx_plot plot = {.page = self->page,
                    .right = analysis->totals.duration_ms,
                    .top = LEAST_TOP_PX,
                    .y_unit = "px",
                    .name_x = mx_tick_phrase,
                    .x_is_time = true};
    for (int point = 0; point < lane->count; point++)
        plot.top = fmax(plot.top, lane->movement_px[point]);
    fprintf(self->page, "<h3>Face %d <small>movement over time</small></h3>\n", face);
    mx_plot_begin(&plot, "The face's movement over time, with its events");
    mx_plot_line(&plot, (mx_series){.x = lane->ms,
                                    .y = lane->movement_px,
                                    .y_stride = 1,
                                    .count = lane->count,
                                    .classes = "movement",
                                    .filled = true});
    for (size_t index = 0; index < analysis->unjudged_count; index++)
        if (analysis->unjudged[index].face == face)
            write_unjudged_band(&plot, &analysis->unjudged[index]);
    for (size_t index = 0; index < analysis->finding_count; index++)
        if (analysis->findings[index].event.face == face) write_event_band(self, &plot, index);
    mx_plot_end(&plot);
}

static void write_legend(const section *self) {
    const mx_analysis *analysis = self->analysis;
    int counts[MX_MAX_CLASSES] = {0}, uncertain = 0;
    for (size_t index = 0; index < analysis->finding_count; index++) {
        counts[analysis->findings[index].event.label]++;
        uncertain += analysis->findings[index].event.uncertain;
    }
    fputs("<ul class=legend>", self->page);
    for (int label = 0; label < MX_MAX_CLASSES; label++)
        if (counts[label] > 0)
            mx_html(self->page, "<li class=%s>%s %s</li>", mx_html_colour(label),
                    mx_phrase_of("%d", counts[label]).text,
                    mx_model_class_name(analysis->model, label));
    if (uncertain > 0)
        fprintf(self->page, "<li class=doubted>%d of them uncertain</li>", uncertain);
    if (analysis->unjudged_count > 0) fputs("<li class=unjudged>not judged</li>", self->page);
    fputs("</ul>\n", self->page);
}

static void write_unjudged_list(const section *self) {
    const mx_analysis *analysis = self->analysis;
    if (analysis->unjudged_count == 0) return;
    fprintf(self->page,
            "<details><summary>%zu stretch%s not judged: an expression there would be "
            "missed</summary><ul>\n",
            analysis->unjudged_count, analysis->unjudged_count == 1 ? "" : "es");
    for (size_t index = 0; index < analysis->unjudged_count; index++)
        mx_html(self->page, "<li>%s</li>\n", mx_unjudged_phrase(&analysis->unjudged[index]).text);
    fputs("</ul></details>\n", self->page);
}

static void write_results(const section *self) {
    const mx_analysis *analysis = self->analysis;
    mx_html(self->page, "<p class=muted>%s</p>\n<div class='card timeline'>\n",
            mx_totals_phrase(analysis->totals).text);
    for (size_t face = 0; face < analysis->timeline.count; face++) write_lane(self, (int)face);
    write_legend(self);
    if (analysis->finding_count == 0)
        mx_html(self->page, "<p>%s</p>\n", mx_no_events_sentence(analysis));
    write_unjudged_list(self);
    fputs("</div>\n", self->page);
    for (size_t index = 0; index < analysis->finding_count; index++) {
        mx_html(self->page, "<article class='card %s' id=%s>\n",
                mx_html_colour(analysis->findings[index].event.label), event_id(self, index).text);
        mx_write_event_card(self->page, analysis->model, &analysis->findings[index], index + 1);
        fputs("</article>\n", self->page);
    }
}

void mx_write_analysis_section(FILE *page, const mx_analysis *analysis, int number) {
    mx_html(page, "<section>\n<h2>%s</h2>\n", analysis->input);
    if (mx_analysis_failed(analysis))
        mx_html(page, "<p class='card failure'><strong>Not analysed.</strong> %s</p>\n",
                analysis->error.message);
    else
        write_results(&(section){page, analysis, number});
    fputs("</section>\n", page);
}

void mx_write_analysis_notes(FILE *page, const mx_model *model, const mx_settings *settings) {
    fputs("<section>\n<h2>How to read this</h2>\n<dl class=glossary>\n"
          "<div><dt>Timeline<dd>How far the face moved in the 200 ms before each moment, so a held "
          "expression shows as two peaks.</div>\n"
          "<div><dt>Micro and macro<dd>A micro-expression lasts up to 500 ms from onset to offset. "
          "The apex is its peak.</div>\n"
          "<div><dt>Truncated<dd>Its end was not seen, so its offset is the last frame that "
          "was.</div>\n"
          "<div><dt>Uncertain<dd>The movement fits no label well, as with chewing.</div>\n"
          "<div><dt>Magnified<dd>The same frames with their movement amplified. It amplifies noise "
          "too.</div>\n"
          "<div><dt>Flow<dd>Where each point went from onset to apex, less the head's motion. Hue "
          "shows the direction.</div>\n"
          "<div><dt>Attention<dd>The network gave the bright places most weight. It is coarse, and "
          "no proof of a cause.</div>\n"
          "<div><dt>px<dd>A pixel of the aligned face: about 1.4 mm. Left and right are the "
          "picture's.</div>\n"
          "</dl>\n",
          page);
    fprintf(page,
            "<p class=muted>Model %08" PRIx32
            ", sensitivity %g%s. This file holds pictures of the faces analysed.</p>\n</section>\n",
            model->checksum, settings->sensitivity,
            settings->single ? ", each input taken as one expression" : "");
}
