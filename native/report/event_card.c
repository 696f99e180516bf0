#include "report/event_card.h"

#include "face/regions.h"
#include "learn/metrics.h"
#include "report/html.h"
#include "report/plot.h"
#include "report/wording.h"

#include <math.h>

enum {
    NAMED_REGIONS = 3,       /* the curves that get a colour and a name */
    FIRST_REGION_COLOUR = 3, /* after those of three labels */
    LISTED_UNITS = 5,        /* the likeliest; more if more are present */
};
/* Shorter arrows than this share of the longest would be clutter. */
static const float LEAST_ARROW_SHARE = 0.15F;
static const float LONGEST_ARROW_PX = 1.3F * MX_ARROW_SPACING;

/* Lists the indices of `values`, the greatest first. */
static void rank(const float *values, int count, int *order) {
    for (int index = 0; index < count; index++) {
        int place = index;
        for (; place > 0 && values[order[place - 1]] < values[index]; place--)
            order[place] = order[place - 1];
        order[place] = index;
    }
}

static void write_heading(FILE *page, const mx_model *model, const mx_event *event, size_t number) {
    fprintf(page, "<header><h3><span class=number>%zu</span> ", number);
    mx_html(page, "<span class=label>%s</span>", mx_model_class_name(model, event->label));
    fprintf(page, " <small>%.0f%%</small></h3>", 100 * event->probabilities[event->label]);
    if (event->kind != MX_KIND_UNKNOWN)
        mx_html(page, " <span class=tag>%s</span>", mx_kind_name(event->kind));
    if (event->truncated) fputs(" <span class='tag warning'>truncated</span>", page);
    if (event->uncertain) fputs(" <span class='tag warning'>uncertain</span>", page);
    fprintf(page, "<p class=muted>Face %d &middot; %s to %s &middot; %.0f ms</p></header>\n",
            event->face, mx_time_phrase(event->onset.ms).text,
            mx_time_phrase(event->offset.ms).text, event->offset.ms - event->onset.ms);
}

static void begin_picture(FILE *page, const char *classes, const char *description) {
    mx_html(page, "<figure><div class='picture %s' role=img aria-label='%s'>", classes,
            description);
}

static void end_picture(FILE *page, const char *caption, const char *detail) {
    mx_html(page, "</div><figcaption>%s <small>%s</small></figcaption></figure>\n", caption,
            detail);
}

static void write_arrows(FILE *page, const mx_exhibit *exhibit) {
    fprintf(page, "<svg viewBox='0 0 %d %d'><path d='", MX_CROP_SIDE, MX_CROP_SIDE);
    for (int row = 0; row < MX_ARROW_SIDE; row++) {
        for (int column = 0; column < MX_ARROW_SIDE; column++) {
            mx_point flow = exhibit->arrows[row][column];
            if (!(hypotf(flow.x, flow.y) > LEAST_ARROW_SHARE * exhibit->longest_px)) continue;
            double x = flow.x * LONGEST_ARROW_PX / exhibit->longest_px,
                   y = flow.y * LONGEST_ARROW_PX / exhibit->longest_px;
            /* The shaft, then a head whose barbs go a third back and a fifth aside. */
            fprintf(page, "M%.1f %.1fl%.2f %.2fm%.2f %.2fl%.2f %.2f %.2f %.2f",
                    (column + 0.5) * MX_ARROW_SPACING, (row + 0.5) * MX_ARROW_SPACING, x, y,
                    -x / 3 - y / 5, -y / 3 + x / 5, x / 3 + y / 5, y / 3 - x / 5, -x / 3 + y / 5,
                    -y / 3 - x / 5);
        }
    }
    fputs("'/></svg>", page);
}

/* Each JPEG is in the page once, as a CSS variable, however many pictures show it. */
static void write_sources(FILE *page, const mx_exhibit *exhibit) {
    static const char *const NAMES[MX_PICTURE_COUNT] = {"plain", "magnified", "flow", "attention"};
    fprintf(page, "--frames:%d", exhibit->frame_count);
    for (int picture = 0; picture < MX_PICTURE_COUNT; picture++) {
        if (exhibit->jpegs[picture].size == 0) continue;
        fprintf(page, ";--%s:url(", NAMES[picture]);
        mx_html_jpeg_url(page, exhibit->jpegs[picture]);
        fputc(')', page);
    }
}

static void write_pictures(FILE *page, const mx_event *event, const mx_exhibit *exhibit) {
    fputs("<div style='", page);
    write_sources(page, exhibit);
    fputs("'><div class=pictures>\n", page);
    begin_picture(page, "plain film", "The aligned face at the onset");
    end_picture(page, "Onset", mx_phrase_of("frame %lld", (long long)event->onset.frame).text);
    begin_picture(page, "plain film last", "The aligned face at the apex");
    end_picture(page, "Apex", mx_phrase_of("frame %lld", (long long)event->apex.frame).text);
    begin_picture(page, "plain film playing", "The face from onset to apex");
    end_picture(page, "Plain", "onset to apex");
    begin_picture(page, "magnified film playing", "The same with its movement magnified");
    end_picture(page, "Magnified", "");
    begin_picture(page, "flow", "The flow from onset to apex");
    write_arrows(page, exhibit);
    end_picture(page, "Flow", mx_phrase_of("up to %.1f px", exhibit->longest_px).text);
    if (exhibit->jpegs[MX_PICTURE_ATTENTION].size > 0) {
        begin_picture(page, "attention", "The network's attention over the face");
        end_picture(page, "Attention", "");
    }
    fputs("</div><details><summary>Frame by frame, plain above magnified</summary><div "
          "class=scroller tabindex=0>"
          "<div class='strip plain'></div><div class='strip "
          "magnified'></div></div></details></div>\n",
          page);
}

/* The eyes are drawn, but neither named nor fitted in: a blink dwarfs any expression. */
static void write_curves(FILE *page, const mx_event *event, const mx_curves *curves) {
    float peaks_px[MX_EYE_REGIONS] = {0};
    for (int point = 0; point < curves->count; point++)
        for (int region = 0; region < MX_EYE_REGIONS; region++)
            peaks_px[region] = fmaxf(peaks_px[region], curves->movement_px[point][region]);
    int order[MX_EYE_REGIONS];
    rank(peaks_px, MX_EYE_REGIONS, order);
    mx_plot plot = {.page = page,
                    .left = event->onset.ms,
                    .right = event->offset.ms,
                    .top = peaks_px[order[0]],
                    .y_unit = "px",
                    .name_x = mx_tick_phrase,
                    .x_is_time = true};
    if (curves->count > 0) plot.right = fmax(plot.right, curves->ms[curves->count - 1]);
    fputs("<div><h4>Movement of each region since the onset</h4>\n", page);
    mx_plot_begin(&plot, "The movement of each region over time");
    mx_plot_band(&plot,
                 (mx_band){.from = event->onset.ms, .to = event->offset.ms, .classes = "extent"});
    mx_plot_band(
        &plot,
        (mx_band){.from = event->apex.ms, .to = event->apex.ms, .classes = "mark", .text = "apex"});
    for (int place = MX_REGION_COUNT - 1; place >= 0; place--) {
        int region = place < MX_EYE_REGIONS ? order[place] : place;
        mx_plot_line(&plot, (mx_series){.x = curves->ms,
                                        .y = &curves->movement_px[0][region],
                                        .y_stride = MX_REGION_COUNT,
                                        .count = curves->count,
                                        .classes = place < NAMED_REGIONS
                                                       ? mx_html_colour(FIRST_REGION_COLOUR + place)
                                                       : "faint"});
    }
    mx_plot_end(&plot);
    fputs("<ul class=legend>", page);
    for (int place = 0; place < NAMED_REGIONS; place++)
        mx_html(page, "<li class=%s>%s</li>", mx_html_colour(FIRST_REGION_COLOUR + place),
                mx_region_name(order[place]));
    fputs("<li class=faint>others</li></ul></div>\n", page);
}

static void write_probabilities(FILE *page, const mx_model *model, const mx_event *event) {
    fputs("<h4>Label</h4><ul class=bars>\n", page);
    for (int label = 0; label < mx_model_class_count(model); label++)
        mx_html_bar(page, mx_model_class_name(model, label), event->probabilities[label],
                    mx_html_colour(label));
    fputs("</ul>\n", page);
}

static void write_action_units(FILE *page, const mx_model *model, const mx_event *event) {
    int count = mx_model_action_unit_count(model), order[MX_MAX_ACTION_UNITS];
    if (count == 0) return;
    rank(event->action_units, count, order);
    fputs("<h4>Likeliest action units</h4><ul class=bars>\n", page);
    for (int place = 0; place < count; place++) {
        float probability = event->action_units[order[place]];
        bool present = probability >= MX_UNIT_THRESHOLD;
        if (!present && place >= LISTED_UNITS) break;
        mx_html_bar(page, mx_numbered_unit_phrase(mx_model_action_unit(model, order[place])).text,
                    probability, present ? "present" : "faint");
    }
    fputs("</ul>\n", page);
}

void mx_write_event_card(FILE *page, const mx_model *model, const mx_finding *finding,
                         size_t number) {
    write_heading(page, model, &finding->event, number);
    write_pictures(page, &finding->event, finding->exhibit);
    fputs("<div class=columns>\n", page);
    write_curves(page, &finding->event, &finding->exhibit->curves);
    fputs("<div>\n", page);
    write_probabilities(page, model, &finding->event);
    write_action_units(page, model, &finding->event);
    fputs("</div></div>\n", page);
}
