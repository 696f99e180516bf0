#include "report/searches.h"

#include "base/scalar.h"
#include "report/html.h"
#include "report/plot.h"

enum { MOST_DRAWN_FOLDS = 100 }; /* more would add only bytes */

static mx_phrase iteration_phrase(double iteration) {
    return iteration == (int)iteration ? mx_phrase_of("%g", iteration) : (mx_phrase){0};
}

static void draw(const mx_plot *plot, const mx_convergence *convergence, const char *classes) {
    double x[MX_MAX_PSO_ITERATIONS];
    for (int i = 0; i < convergence->iterations; i++) x[i] = i + 1;
    mx_plot_line(
        plot, (mx_series){x, convergence->fitness, 1, convergence->iterations, .classes = classes});
}

static void write_convergence(FILE *page, mx_searches searches, mx_expert source) {
    const mx_convergence mean = mx_mean_convergence(searches, source);
    const int folds = searches.count > 1 ? mx_min_int(searches.count, MOST_DRAWN_FOLDS) : 0;
    mx_plot plot = {page, 1, mean.iterations, mean.fitness[0], "", .name_x = iteration_phrase};
    for (int fold = 0; fold < folds; fold++) {
        const float first = searches.models[fold].sources[source].convergence.fitness[0];
        if (first > plot.top) plot.top = first;
    }
    mx_html(page,
            "<section>\n<h2>PSO on the %s: convergence</h2>\n<div class=card>\n<p class=muted>The "
            "best fitness, up, by iteration, across; lower is better. It is judged on training "
            "clips, and is no test error.</p>\n",
            mx_group_features(searches.backbones, source).source);
    mx_plot_begin(&plot, "Fitness by iteration; the legend gives its first and last value");
    for (int fold = 0; fold < folds; fold++)
        draw(&plot, &searches.models[fold].sources[source].convergence, "faint");
    draw(&plot, &mean, mx_html_colour(0));
    mx_plot_end(&plot);
    fprintf(page, "<ul class=legend><li class=%s>%s <small>%.3f to %.3f</small>%s</ul>\n",
            mx_html_colour(0), folds > 0 ? "Mean" : "Fitness", mean.fitness[0],
            mean.fitness[mean.iterations - 1], folds > 0 ? "<li class=faint>Each fold" : "");
    fputs("</div>\n</section>\n", page);
}

static void write_kept(FILE *page, mx_searches searches, mx_expert source) {
    const mx_feature_groups groups = mx_group_features(searches.backbones, source);
    fprintf(page,
            "<section>\n<h2>Features kept</h2>\n<div class=card>\n<p class=muted>%sA search starts "
            "from a random half.</p>\n<ul class=bars>\n",
            searches.count > 1 ? "The mean over the folds. " : "");
    for (int i = 0; i < groups.count; i++) {
        const double kept = mx_mean_kept(searches, source, i);
        mx_html_bar(page,
                    mx_phrase_of("%s: %.0f of %d", groups.names[i], kept, groups.sizes[i]).text,
                    kept / groups.sizes[i], mx_html_colour(i));
    }
    fputs("</ul>\n</div>\n</section>\n", page);
}

void mx_write_search_sections(FILE *page, mx_searches searches) {
    for (mx_expert source = 0; (int)source < MX_SOURCE_COUNT; source++) {
        if (!mx_was_searched(searches, source)) continue;
        fputs("<div class=pair>\n", page);
        write_convergence(page, searches, source);
        write_kept(page, searches, source);
        fputs("</div>\n", page);
    }
}
