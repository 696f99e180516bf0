#include "dataset/sources.h"

#include "base/memory.h"
#include "dataset/naming.h"
#include "io/sheet.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { SUBJECT, CLIP, ONSET, OFFSET, LABEL, TYPE, DATASET, APEX, AUS, REPORTED, COLUMN_COUNT };

/* As the editions, and the copies that researchers pass on, have them. */
static const char *const NAMES[COLUMN_COUNT] = {
    [SUBJECT] = "Subject|sub|participant",
    [CLIP] = "Filename|clip|video|video name",
    [ONSET] = "Onset|onset frame|onset f",
    [OFFSET] = "Offset|offset frame|offset f",
    [LABEL] = "Emotion|estimated emotion|label|class",
    [TYPE] = "Type|expression type",
    [DATASET] = "Dataset|database",
    [APEX] = "Apex|apex frame|apex f|apex f1",
    [AUS] = "Action units|au|aus",
    [REPORTED] = "Reported emotion|self reported emotion",
};

typedef struct {
    int required[APEX + 1]; /* ends with -1 */
    const char *usual_header;
} sheet_shape;

static sheet_shape shape_of(mx_dataset_kind kind) {
    if (kind == MX_MEGC2019)
        return (sheet_shape){{DATASET, SUBJECT, CLIP, LABEL, -1}, "dataset,subject,clip,label"};
    if (kind == MX_CASME_SQ)
        return (sheet_shape){{SUBJECT, CLIP, ONSET, OFFSET, LABEL, TYPE, -1},
                             "subject,clip,onset,apex,offset,aus,label,type,reported emotion"};
    return (sheet_shape){{SUBJECT, CLIP, ONSET, OFFSET, kind == MX_SAMM_LONG ? TYPE : LABEL, -1},
                         NULL};
}

typedef struct {
    mx_dataset_kind kind;
    sheet_shape shape;
    mx_sheet *sheet;
    int columns[COLUMN_COUNT];
    mx_renaming renaming;
} sheet_reader;

static const char *cell(const sheet_reader *reader, int column) {
    return mx_sheet_cell(reader->sheet, reader->columns[column]);
}

static mx_name lower_cell(const sheet_reader *reader, int column) {
    mx_name name = mx_name_of("%s", cell(reader, column));
    mx_lower_case(name.text);
    return name;
}

/* Notes all that is wrong with the cells that every row needs. */
static bool check_cells(const sheet_reader *reader, mx_entry *entry) {
    enum { LONGEST_CELL = 50 }; /* two of them fit in a folder's name */
    mx_error problem;
    if (!mx_sheet_check_width(reader->sheet, &problem))
        return mx_entry_fault(entry, problem.message);
    for (const int *known = reader->shape.required; *known >= 0; known++) {
        const char *name = mx_sheet_column_name(reader->sheet, reader->columns[*known]);
        if (!*cell(reader, *known))
            mx_entry_fault(entry, mx_name_of("%s is blank", name).text);
        else if (strlen(cell(reader, *known)) > LONGEST_CELL)
            mx_entry_fault(entry, mx_name_of("%s is over %d letters", name, LONGEST_CELL).text);
        else if (!mx_sheet_check_text(reader->sheet, reader->columns[*known], &problem))
            mx_entry_fault(entry, problem.message);
    }
    return entry->state == MX_ENTRY_KEPT;
}

/* SAMM Long Videos was coded in seconds, so its frames have fifths, as in 566.4. */
static bool read_frame(const sheet_reader *reader, int column, int64_t *frame, mx_error *error) {
    static const double MOST_FRAMES = 1e9;
    double number;
    if (reader->kind != MX_SAMM_LONG || mx_may_be_thousands(cell(reader, column)) ||
        !mx_sheet_number(reader->sheet, reader->columns[column], &number, error) || number < 0 ||
        number > MOST_FRAMES)
        return mx_sheet_frame_number(reader->sheet, reader->columns[column], frame, error);
    *frame = llround(number);
    return true;
}

static void read_apex(const sheet_reader *reader, mx_entry *entry) {
    mx_error ignored;
    if (!read_frame(reader, APEX, &entry->apex, &ignored) || entry->apex == 0) {
        entry->apex = MX_NO_FRAME;
        if (reader->columns[APEX] >= 0)
            mx_entry_note(entry, "the sheet has no apex (\"%.20s\")", cell(reader, APEX));
    }
}

static bool read_timing(const sheet_reader *reader, mx_entry *entry, mx_error *error) {
    if (!read_frame(reader, ONSET, &entry->onset, error) ||
        !read_frame(reader, OFFSET, &entry->offset, error))
        return false;
    read_apex(reader, entry);
    if (entry->onset == 0 && !mx_facts_of(entry->kind)->has_frame_zero) {
        entry->onset = 1;
        mx_entry_note(entry, "onset 0 is taken as the first frame");
    }
    if (entry->offset == 0 && entry->apex > entry->onset) {
        entry->offset = entry->apex;
        mx_entry_note(entry, "offset 0 is taken as the apex");
    }
    if (entry->offset <= entry->onset)
        return mx_fail(error, MX_ERROR_INPUT, "offset %lld is not after onset %lld",
                       (long long)entry->offset, (long long)entry->onset);
    if (entry->apex != MX_NO_FRAME &&
        (entry->apex <= entry->onset || entry->apex > entry->offset)) {
        mx_entry_note(entry, "the sheet's apex %lld is impossible (onset %lld, offset %lld)",
                      (long long)entry->apex, (long long)entry->onset, (long long)entry->offset);
        entry->apex = MX_NO_FRAME;
    }
    return true;
}

/* Units are a bonus: text that cannot be read does not cost the clip. */
static void read_units(const sheet_reader *reader, mx_entry *entry) {
    const char *text = cell(reader, AUS);
    mx_action_units units;
    mx_error ignored;
    if (strcasecmp(text, "null") == 0) return;
    if (strlen(text) < sizeof entry->aus.text && mx_action_units_parse(text, &units, &ignored))
        entry->aus = mx_name_of("%s", text);
    else
        mx_entry_note(entry, "the action units \"%.40s\" could not be read, and are left unknown",
                      text);
}

/* "Macro", "Micro - 1/2" or "micro-expression". */
static bool read_length(const sheet_reader *reader, mx_entry *entry, mx_error *error) {
    const char *type = cell(reader, TYPE);
    if (strncasecmp(type, "micro", 5) == 0) entry->length = "micro";
    if (strncasecmp(type, "macro", 5) == 0) entry->length = "macro";
    if (!entry->length)
        return mx_fail(error, MX_ERROR_INPUT, "the type must be micro or macro, not \"%s\"", type);
    if (!*entry->label.text) entry->label = mx_name_of("%s", entry->length);
    return true;
}

static bool read_coded_row(const sheet_reader *reader, mx_entry *entry, mx_error *error) {
    entry->emotion = lower_cell(reader, reader->kind == MX_CASME_SQ ? REPORTED : LABEL);
    read_units(reader, entry);
    return read_timing(reader, entry, error) &&
           (!mx_facts_of(reader->kind)->holds_recordings || read_length(reader, entry, error));
}

static bool read_listed_row(const sheet_reader *reader, mx_entry *entry, mx_error *error) {
    static const char *const CLASSES[] = {"negative", "positive", "surprise"};
    mx_dataset_kind kind = mx_find_dataset_kind(cell(reader, DATASET));
    if (kind > MX_SMIC)
        return mx_fail(error, MX_ERROR_INPUT,
                       "the data set must be casme2, samm or smic, not \"%s\"",
                       cell(reader, DATASET));
    entry->kind = kind;
    entry->fps = mx_facts_of(kind)->fps;
    int64_t number;
    if (!mx_sheet_frame_number(reader->sheet, reader->columns[LABEL], &number, error)) number = -1;
    for (int label = 0; label < MX_COUNT(CLASSES); label++) {
        if (label != number && strcmp(entry->label.text, CLASSES[label]) != 0) continue;
        entry->label = mx_name_of("%s", CLASSES[label]);
        return true;
    }
    return mx_fail(error, MX_ERROR_INPUT,
                   "the label must be 0 (negative), 1 (positive) or 2 (surprise), not \"%s\"",
                   cell(reader, LABEL));
}

static void read_row(const sheet_reader *reader, mx_entry *entry) {
    if (!check_cells(reader, entry)) return;
    entry->clip = mx_name_of("%s", cell(reader, CLIP));
    entry->label = lower_cell(reader, LABEL);
    mx_error problem;
    if (!(reader->kind == MX_MEGC2019 ? read_listed_row : read_coded_row)(reader, entry, &problem))
        mx_entry_fault(entry, problem.message);
    if (entry->kind != MX_MEGC2019 &&
        !mx_name_entry(entry, cell(reader, SUBJECT), &reader->renaming, &problem))
        mx_entry_fault(entry, problem.message);
}

static bool read_rows(sheet_reader *reader, mx_entries *entries, mx_error *error) {
    for (int column = 0; column < COLUMN_COUNT; column++)
        reader->columns[column] = mx_sheet_find_any(reader->sheet, NAMES[column]);
    bool ok, ended;
    while ((ok = mx_sheet_next(reader->sheet, &ended, error)) && !ended) {
        mx_entry *entry = mx_entries_add(entries, reader->kind, mx_sheet_row(reader->sheet), error);
        if (!entry) return mx_sheet_fail_in_row(reader->sheet, error);
        read_row(reader, entry);
    }
    return ok;
}

bool mx_read_coding_sheet(mx_dataset_kind kind, const char *path, mx_entries *entries,
                          mx_error *error) {
    if (mx_is_folder(path))
        return mx_fail(error, MX_ERROR_INPUT,
                       "%s is a folder; give the data set's sheet, and its frames with --root",
                       path);
    sheet_reader reader = {.kind = kind, .shape = shape_of(kind)};
    const char *required[COLUMN_COUNT] = {0};
    for (int i = 0; reader.shape.required[i] >= 0; i++)
        required[i] = NAMES[reader.shape.required[i]];
    mx_sheet_settings settings = {.required = required, .usual_header = reader.shape.usual_header};
    bool ok = mx_sheet_open_with(path, settings, &reader.sheet, error) &&
              (kind != MX_CASME_SQ || mx_renaming_read(path, &reader.renaming, error)) &&
              read_rows(&reader, entries, error);
    mx_sheet_close(reader.sheet);
    return ok && (entries->count > 0 || mx_fail(error, MX_ERROR_INPUT, "%s has no clips", path));
}
