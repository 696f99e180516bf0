#include "report/evaluation.h"

#include "io/csv_writer.h"
#include "system/output.h"

static void write_cell(FILE *stream, const char *text) {
    fputc(',', stream);
    mx_csv_write_text(stream, text);
}

static void write_header(FILE *stream, const mx_evaluation *evaluation) {
    const mx_outputs *outputs = &evaluation->model->outputs;
    fputs("row,dataset,subject,clip,path,method,protocol,fold,truth,label,uncertain", stream);
    for (int i = 0; i < outputs->class_count; i++) {
        char name[MX_NAME_SIZE + 2];
        snprintf(name, sizeof name, "p_%s", outputs->classes[i].text);
        write_cell(stream, name);
    }
    for (int i = 0; i < outputs->unit_count; i++) fprintf(stream, ",AU%d", outputs->units[i]);
    fputc('\n', stream);
}

static void write_probabilities(FILE *stream, const float *probabilities, int count) {
    for (int i = 0; i < count; i++)
        fprintf(stream, ",%.*f", MX_RESULT_DECIMALS, mx_printed_probability(probabilities[i]));
}

static void write_row(FILE *stream, const mx_evaluation *evaluation, int index) {
    const mx_outputs *outputs = &evaluation->model->outputs;
    const mx_manifest_row *row = &evaluation->manifest->rows[index];
    const mx_prediction *answer = &evaluation->predictions[index];
    const mx_protocol_used *protocol = &evaluation->protocol;
    fprintf(stream, "%d", row->row);
    write_cell(stream, row->dataset);
    write_cell(stream, row->subject);
    write_cell(stream, row->clip);
    write_cell(stream, row->path);
    write_cell(stream, evaluation->pipeline.method);
    write_cell(stream, protocol->name ? protocol->name : "");
    fputs(protocol->subject_dependent ? " (subject-dependent)," : ",", stream);
    if (protocol->folds) fprintf(stream, "%d", protocol->folds[index] + 1);
    write_cell(stream, row->label);
    write_cell(stream, outputs->classes[answer->label].text);
    write_cell(stream, answer->uncertain ? "true" : "false");
    write_probabilities(stream, answer->probabilities, outputs->class_count);
    write_probabilities(stream, answer->action_units, outputs->unit_count);
    fputc('\n', stream);
}

bool mx_evaluation_write_csv(const mx_evaluation *evaluation, const char *path, mx_error *error) {
    mx_output output;
    if (!mx_output_open(path, &output, error)) return false;
    write_header(output.stream, evaluation);
    for (int index = 0; index < evaluation->manifest->count; index++)
        write_row(output.stream, evaluation, index);
    return mx_output_commit(&output, error);
}
