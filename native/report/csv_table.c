#include "report/csv_table.h"

#include <math.h>

/* The columns after `offset_ms`, up to those of the model's classes and units. */
enum { EVENT_COLUMNS = 8 };

void mx_csv_table_header(const mx_csv_table *table) {
    fputs("input,type,note,face,onset_ms,apex_ms,offset_ms,onset_frame,apex_frame,offset_frame,"
          "kind,truncated,uncertain,label,probability",
          table->stream);
    for (int index = 0; index < table->class_count; index++) {
        char name[256];
        snprintf(name, sizeof name, "p_%s", table->classes[index]);
        fputc(',', table->stream);
        table->write_text(table->stream, name);
    }
    for (int index = 0; index < table->action_unit_count; index++)
        fprintf(table->stream, ",AU%d", table->action_units[index]);
    fputc('\n', table->stream);
}

static void begin_row(const mx_csv_table *table, const char *type, const char *note) {
    table->write_text(table->stream, table->input);
    fprintf(table->stream, ",%s,", type);
    table->write_text(table->stream, note);
}

static void end_row_without_event(const mx_csv_table *table) {
    int blanks = EVENT_COLUMNS + table->class_count + table->action_unit_count;
    for (int column = 0; column < blanks; column++) fputc(',', table->stream);
    fputc('\n', table->stream);
}

static void write_probabilities(FILE *stream, const float *probabilities, int count) {
    for (int index = 0; index < count; index++)
        fprintf(stream, ",%.*f", MX_PROBABILITY_DECIMALS, probabilities[index]);
}

void mx_csv_table_event(const mx_csv_table *table, const mx_event *event) {
    FILE *stream = table->stream;
    const char *kind = mx_kind_name(event->kind);
    begin_row(table, "event", "");
    fprintf(stream, ",%d,%lld,%lld,%lld", event->face, llround(event->onset.ms),
            llround(event->apex.ms), llround(event->offset.ms));
    fprintf(stream, ",%lld,%lld,%lld", (long long)event->onset.frame, (long long)event->apex.frame,
            (long long)event->offset.frame);
    fprintf(stream, ",%s,%s,%s,", kind ? kind : "", event->truncated ? "true" : "false",
            event->uncertain ? "true" : "false");
    table->write_text(stream, table->classes[event->label]);
    write_probabilities(stream, &event->probabilities[event->label], 1);
    write_probabilities(stream, event->probabilities, table->class_count);
    write_probabilities(stream, event->action_units, table->action_unit_count);
    fputc('\n', stream);
}

void mx_csv_table_no_event(const mx_csv_table *table, const char *failure) {
    begin_row(table, failure ? "error" : "none", failure ? failure : "");
    fputs(",,,,", table->stream);
    end_row_without_event(table);
}

void mx_csv_table_unjudged(const mx_csv_table *table, const mx_unjudged *stretch) {
    begin_row(table, "unjudged", mx_reason_words(stretch->reason));
    fprintf(table->stream, ",%d,%lld,,%lld", stretch->face, llround(stretch->from_ms),
            llround(stretch->to_ms));
    end_row_without_event(table);
}
