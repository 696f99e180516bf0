#include "report/figures.h"

#include "report/html.h"

void mx_html_figures(FILE *page, const mx_figure *figures, int count) {
    fputs("<dl class='card figures'>\n", page);
    for (int index = 0; index < count; index++) {
        mx_html(page, "<div><dt>%s", figures[index].name);
        fprintf(page, "<dd>%.3f", figures[index].value);
        mx_html(page, "<small>%s</small></div>\n", figures[index].note.text);
    }
    fputs("</dl>\n", page);
}

void mx_html_known_subjects(FILE *page, int known, int subjects) {
    if (known == 0) return;
    fprintf(page,
            "<p class='card failure'><strong>These figures may flatter the model.</strong> It was "
            "trained on subjects with the names of %d of these %d.</p>\n",
            known, subjects);
}

void mx_html_table_begin(FILE *page, const char *title, const char *classes,
                         const char *const *columns) {
    mx_html(page,
            "<section>\n<h2>%s</h2>\n<div class='card scroller' tabindex=0><table "
            "class='%s'><thead><tr>",
            title, classes);
    for (; *columns; columns++) mx_html(page, "<th scope=col>%s", *columns);
    fputs("<tbody>\n", page);
}

void mx_html_left_out(FILE *page, size_t rows) {
    if (rows > 0) fprintf(page, "<p class=muted>And %zu more, which --json lists.</p>", rows);
}

void mx_html_table_end(FILE *page, size_t rows_left_out) {
    fputs("</table>", page);
    mx_html_left_out(page, rows_left_out);
    fputs("</div>\n</section>\n", page);
}

void mx_html_detections_begin(FILE *page, const char *title, const char *first_column) {
    mx_html_table_begin(page, title, "",
                        (const char *[]){first_column, "F1", "Precision", "Recall", "Hits",
                                         "Missed", "False", NULL});
}

void mx_html_detections_row(FILE *page, const char *name, mx_detections counts) {
    mx_html(page, "<tr><th scope=row>%s", name);
    fprintf(page, "<td>%.3f<td>%.3f<td>%.3f<td>%d<td>%d<td>%d\n", mx_f1(counts),
            mx_precision(counts), mx_recall(counts), counts.hits, counts.misses,
            counts.false_alarms);
}

void mx_html_confusion(FILE *page, const mx_tally *tally, const mx_model *model) {
    const char *columns[MX_MAX_CLASSES + 2] = {""};
    for (int label = 0; label < tally->class_count; label++)
        columns[label + 1] = mx_model_class_name(model, label);
    mx_html_table_begin(page, "Confusion: true down, predicted across", "confusion", columns);
    for (int truth = 0; truth < tally->class_count; truth++) {
        int total = mx_positives(mx_tally_class(tally, truth));
        mx_html(page, "<tr><th scope=row>%s", columns[truth + 1]);
        for (int named = 0; named < tally->class_count; named++) {
            int clips = tally->confusion[truth][named];
            double share = total > 0 ? (double)clips / total : 0;
            fprintf(page, "<td%s style='--share:%.3f'>%d<small>%.0f%%</small>",
                    named == truth ? " class=right" : "", share, clips, 100 * share);
        }
    }
    mx_html_table_end(page, 0);
}
