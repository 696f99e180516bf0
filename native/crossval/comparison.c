#include "crossval/comparison.h"

#include "base/memory.h"
#include "report/evaluation.h"
#include "report/figures.h"
#include "report/html.h"
#include "train/kernel_trials.h"

#include <math.h>

enum { MEASURES = 3 };

typedef struct {
    const char *first, *second;
    mx_phrase measures[MEASURES];
} row_cells;

static row_cells cells_of(mx_comparison table, int index) {
    const mx_evaluation *row = &table.rows[index];
    const double values[MEASURES] = {mx_accuracy(&row->tally), mx_uf1(&row->tally),
                                     mx_uar(&row->tally)};
    const mx_interval spans[MEASURES] = {row->intervals.accuracy, row->intervals.uf1,
                                         row->intervals.uar};
    row_cells cells = {.first = row->pipeline.streams, .second = row->pipeline.head};
    if (table.of_kernels) {
        cells.first = mx_kernel_name(mx_trial_kernel(index));
        cells.second = mx_trial_has_pso(index) ? "with" : "without";
    }
    for (int i = 0; i < MEASURES; i++)
        cells.measures[i] = isnan(spans[i].low) ? mx_phrase_of("%.3f", values[i])
                                                : mx_phrase_of("%.3f (%.3f-%.3f)", values[i],
                                                               spans[i].low, spans[i].high);
    return cells;
}

static mx_phrase title_of(mx_comparison table) {
    return mx_phrase_of("%s%s", table.of_kernels ? "Kernels" : "Ablation",
                        table.rows->protocol.subject_dependent ? " (subject-dependent)" : "");
}

static void print_row(const row_cells *cells) {
    printf("%-12s%-9s%-21s%-21s%s\n", cells->first, cells->second, cells->measures[0].text,
           cells->measures[1].text, cells->measures[2].text);
}

void mx_comparison_print(mx_comparison table) {
    if (table.count == 0) return;
    printf("\n%s\n", title_of(table).text);
    print_row(&(row_cells){table.of_kernels ? "kernel" : "streams",
                           table.of_kernels ? "PSO" : "head",
                           {{"accuracy"}, {"UF1"}, {"UAR"}}});
    for (int i = 0; i < table.count; i++) {
        const row_cells cells = cells_of(table, i);
        print_row(&cells);
    }
}

void mx_comparison_write_section(FILE *page, mx_comparison table) {
    if (table.count == 0) return;
    mx_html_table_begin(page, title_of(table).text, "list",
                        (const char *[]){table.of_kernels ? "Kernel" : "Streams",
                                         table.of_kernels ? "PSO" : "Head", "Accuracy", "UF1",
                                         "UAR", NULL});
    for (int i = 0; i < table.count; i++) {
        const row_cells cells = cells_of(table, i);
        mx_html(page, "<tr><td>%s<td>%s<td>%s<td>%s<td>%s\n", cells.first, cells.second,
                cells.measures[0].text, cells.measures[1].text, cells.measures[2].text);
    }
    mx_html_table_end(page, 0);
}

#if MX_HAS_JANSSON

static json_t *row_json(mx_comparison table, int index) {
    static const char *const keys[] = {"accuracy",  "uf1",      "uar", "intervals",
                                       "confusion", "perClass", "by"};
    const mx_evaluation *row = &table.rows[index];
    json_t *whole = mx_evaluation_json(row);
    json_t *kept =
        table.of_kernels
            ? json_pack("{ss sb}", "kernel", mx_kernel_name(mx_trial_kernel(index)), "pso",
                        mx_trial_has_pso(index))
            : json_pack("{ss ss}", "streams", row->pipeline.streams, "head", row->pipeline.head);
    for (int i = 0; i < MX_COUNT(keys); i++)
        kept = mx_json_with(kept, keys[i], json_incref(json_object_get(whole, keys[i])));
    json_decref(whole);
    return kept;
}

json_t *mx_json_with_comparison(json_t *result, mx_comparison table) {
    if (table.count == 0) return result;
    json_t *rows = json_array();
    for (int i = 0; i < table.count; i++) rows = mx_json_and_then(rows, row_json(table, i));
    return mx_json_with(result, table.of_kernels ? "kernels" : "ablation", rows);
}

#endif
