/* A line plot that stretches to any width. Lines are SVG; all text is HTML, so it never stretches.
 * Call mx_plot_begin, then add lines and bands in any order, then mx_plot_end. */
#ifndef MX_REPORT_PLOT_H
#define MX_REPORT_PLOT_H

#include "base/text.h"

#include <stdio.h>

typedef struct {
    FILE *page;
    double left, right;
    double top; /* raised to a round number by mx_plot_begin; the bottom is 0 */
    const char *y_unit;
    mx_phrase (*name_x)(double x);
    bool x_is_time; /* in ms: ticks then fall on whole seconds and minutes */
} mx_plot;

typedef struct {
    const double *x;
    const float *y;
    int y_stride; /* floats from one point's to the next's */
    int count;
    const char *classes;
    bool filled;
} mx_series;

/* A stretch of the x axis. The texts but `classes` may be NULL. */
typedef struct {
    double from, to;
    const char *classes, *text, *tooltip, *link;
} mx_band;

/* `description` is for those who cannot see the plot. */
void mx_plot_begin(mx_plot *plot, const char *description);
void mx_plot_line(const mx_plot *plot, mx_series series);
void mx_plot_band(const mx_plot *plot, mx_band band);
void mx_plot_end(const mx_plot *plot);

#endif
