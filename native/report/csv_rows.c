#include "report/formats.h"

#include "cli/terminal.h"
#include "io/csv_writer.h"
#include "system/file.h"

static void show_text(FILE *terminal, const char *text) {
    char harmless[MX_MAX_PATH];
    mx_copy_harmless(text, harmless, sizeof harmless);
    mx_csv_write_text(terminal, harmless);
}

static mx_csv_table table_of(const mx_model *model, const char *input) {
    mx_csv_table table = {.stream = stdout,
                          .write_text = mx_is_terminal(stdout) ? show_text : mx_csv_write_text,
                          .input = input,
                          .class_count = mx_model_class_count(model),
                          .action_unit_count = mx_model_action_unit_count(model)};
    for (int index = 0; index < table.class_count; index++)
        table.classes[index] = mx_model_class_name(model, index);
    for (int index = 0; index < table.action_unit_count; index++)
        table.action_units[index] = mx_model_action_unit(model, index);
    return table;
}

void mx_print_csv_header(const mx_model *model) {
    mx_csv_table table = table_of(model, NULL);
    mx_csv_table_header(&table);
}

void mx_print_csv_rows(const mx_analysis *analysis) {
    mx_csv_table table = table_of(analysis->model, analysis->input);
    for (size_t index = 0; index < analysis->finding_count; index++)
        mx_csv_table_event(&table, &analysis->findings[index].event);
    if (analysis->finding_count == 0)
        mx_csv_table_no_event(&table,
                              mx_analysis_failed(analysis) ? analysis->error.message : NULL);
    for (size_t index = 0; index < analysis->unjudged_count; index++)
        mx_csv_table_unjudged(&table, &analysis->unjudged[index]);
}
