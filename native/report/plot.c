#include "report/plot.h"

#include "base/memory.h"
#include "report/html.h"

#include <math.h>

enum {
    GRID = 1000,    /* SVG units across, and down */
    MOST_TICKS = 6, /* what fits a phone */
};

/* The least of 1, 2 or 5 times a power of ten that reaches `value`. */
static double round_above(double value) {
    double power = pow(10, floor(log10(value)));
    if (value <= power) return power;
    if (value <= 2 * power) return 2 * power;
    return value <= 5 * power ? 5 * power : 10 * power;
}

static double tick_step(const mx_plot *plot) {
    static const double CLOCK_STEPS_S[] = {10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600};
    static const double HOUR_MS = 3600e3;
    double least = (plot->right - plot->left) / MOST_TICKS;
    if (!plot->x_is_time || least <= 5000) return round_above(least);
    for (int index = 0; index < MX_COUNT(CLOCK_STEPS_S); index++)
        if (least <= 1000 * CLOCK_STEPS_S[index]) return 1000 * CLOCK_STEPS_S[index];
    return HOUR_MS * round_above(least / HOUR_MS);
}

/* From 0 at the left edge to 1 at the right. */
static double across(const mx_plot *plot, double x) {
    return fmin(fmax((x - plot->left) / (plot->right - plot->left), 0), 1);
}

void mx_plot_begin(mx_plot *plot, const char *description) {
    if (!(plot->right > plot->left)) plot->right = plot->left + 1;
    double half = plot->top > 0 ? plot->top / 2 : 1, step = round_above(half / 5);
    plot->top = 2 * step * ceil(half / step);
    mx_html(plot->page, "<div class=plot role=group aria-label='%s'>", description);
    fprintf(plot->page, "<div class=y-axis><span>%g", plot->top);
    mx_html(plot->page, "&nbsp;%s</span>", plot->y_unit);
    fprintf(plot->page, "<span>%g</span><span>0</span></div><div class=area>\n", plot->top / 2);
}

void mx_plot_line(const mx_plot *plot, mx_series series) {
    if (series.count == 0) return;
    mx_html(plot->page, "<svg class='%s%s' preserveAspectRatio=none aria-hidden=true ",
            series.classes, series.filled ? " filled" : "");
    fprintf(plot->page, "viewBox='0 0 %d %d'><polyline points='", GRID, GRID);
    if (series.filled) fprintf(plot->page, "%.1f,%d ", GRID * across(plot, series.x[0]), GRID);
    for (ptrdiff_t point = 0; point < series.count; point++)
        fprintf(plot->page, "%.1f,%.0f ", GRID * across(plot, series.x[point]),
                GRID * (1 - series.y[point * series.y_stride] / plot->top));
    if (series.filled)
        fprintf(plot->page, "%.1f,%d", GRID * across(plot, series.x[series.count - 1]), GRID);
    fputs("'/></svg>\n", plot->page);
}

void mx_plot_band(const mx_plot *plot, mx_band band) {
    double from = across(plot, band.from), to = across(plot, band.to);
    mx_html(plot->page, "<a class='band %s'", band.classes);
    if (band.link) mx_html(plot->page, " href='%s'", band.link);
    if (band.tooltip) mx_html(plot->page, " title='%s'", band.tooltip);
    fprintf(plot->page, " style='left:%.3f%%;width:%.3f%%'>", 100 * from, 100 * (to - from));
    mx_html(plot->page, "<span>%s</span></a>\n", band.text ? band.text : "");
}

void mx_plot_end(const mx_plot *plot) {
    fputs("</div><div class=x-axis>", plot->page);
    double step = tick_step(plot), first = ceil(plot->left / step);
    for (int tick = 0; tick <= MOST_TICKS && (first + tick) * step <= plot->right; tick++) {
        double x = (first + tick) * step;
        fprintf(plot->page, "<span style='left:%.2f%%'>", 100 * across(plot, x));
        mx_html(plot->page, "%s</span>", plot->name_x(x).text);
    }
    fputs("</div></div>\n", plot->page);
}
