#include "dataset/outputs.h"

#include "dataset/folders.h"
#include "io/csv_writer.h"
#include "system/output.h"

#include <string.h>

/* From a folder to a path, both from "/". If they share no folder, one is likely to be moved
 * without the other, and the path stays whole. */
static bool relate(const char *folder, const char *path, char relative[MX_MAX_PATH],
                   mx_error *error) {
    size_t shared = 0;
    for (size_t at = 1; folder[at - 1] && folder[at - 1] == path[at - 1]; at++)
        if (path[at] == '/' && (folder[at] == '/' || !folder[at])) shared = at;
    if (shared == 0) return mx_path_format(relative, error, "%s", path);
    char up[MX_MAX_PATH] = "";
    for (const char *at = folder + shared; (at = strchr(at, '/')); at++)
        strncat(up, "../", sizeof up - strlen(up) - 1);
    return mx_path_format(relative, error, "%s%s", up, path + shared + 1);
}

static void write_text(FILE *stream, const char *text) {
    mx_csv_write_text(stream, text);
    fputc(',', stream);
}

static void write_frame(FILE *stream, int64_t number) {
    if (number != MX_NO_FRAME) fprintf(stream, "%lld", (long long)number);
    fputc(',', stream);
}

static void write_entry(FILE *stream, const mx_entry *entry, const char *path) {
    write_text(stream, mx_facts_of(entry->kind)->dataset);
    write_text(stream, entry->subject.text);
    write_text(stream, entry->clip.text);
    write_text(stream, path);
    write_text(stream, entry->label.text);
    write_frame(stream, entry->onset);
    write_frame(stream, entry->apex);
    write_frame(stream, entry->offset);
    fprintf(stream, "%g,", entry->fps);
    write_text(stream, entry->aus.text);
    write_text(stream, entry->length ? entry->length : "");
    write_text(stream, entry->emotion.text);
    if (entry->apex != MX_NO_FRAME) fputs(entry->apex_was_found ? "microexpr" : "sheet", stream);
    fputc(',', stream);
    mx_csv_write_text(stream, entry->note);
    fputc('\n', stream);
}

bool mx_write_manifest(const mx_entries *entries, const char *path, mx_error *error) {
    char given[MX_MAX_PATH], folder[MX_MAX_PATH], relative[MX_MAX_PATH];
    mx_output output;
    if (!mx_path_format(given, error, "%.*s.", (int)(mx_path_name(path) - path), path) ||
        !mx_real_path(given, folder, error) || !mx_output_open(path, &output, error))
        return false;
    fputs("dataset,subject,clip,path,label,onset,apex,offset,fps,aus,kind,emotion,apex_from,note\n",
          output.stream);
    for (int i = 0; i < entries->count; i++) {
        const mx_entry *entry = &entries->items[i];
        if (entry->state != MX_ENTRY_KEPT) continue;
        if (entry->path && !relate(folder, entry->path, relative, error)) {
            mx_output_discard(&output);
            return false;
        }
        write_entry(output.stream, entry, entry->path ? relative : entry->folder.text);
    }
    return mx_output_commit(&output, error);
}
