#include "cli/command.h"
#include "cli/terminal.h"
#include "dataset/folders.h"
#include "dataset/outputs.h"
#include "dataset/selection.h"
#include "dataset/sources.h"
#include "dataset/timing.h"
#include "io/protection.h"
#include "system/output.h"

enum { OUTPUT, ROOT, CLASSES, MEGC2019, CASME2, SAMM, SKIP_FAULTY };

static const mx_option OPTIONS[] = {
    [OUTPUT] = MX_OUTPUT_OPTION("MANIFEST.csv", "the manifest to write"),
    [ROOT] = {.name = "root",
              .type = MX_OPTION_TEXT,
              .value = "DIR",
              .help = "a folder above the frames, raw or cropped; may be repeated"},
    [CLASSES] = {.name = "classes",
                 .type = MX_OPTION_INTEGER,
                 .value = "N",
                 .min = 3,
                 .max = MX_MOST_STANDARD_CLASSES,
                 .help = "keep the standard three, four or five classes"},
    [MEGC2019] = {.name = "megc2019",
                  .type = MX_OPTION_TEXT,
                  .value = "LIST",
                  .help = "keep the clips in combined_3class_gt.csv, with its labels"},
    [CASME2] = {.name = "casme2",
                .type = MX_OPTION_TEXT,
                .value = "SHEET",
                .help = "for megc2019: take apexes and action units from this sheet"},
    [SAMM] = {.name = "samm",
              .type = MX_OPTION_TEXT,
              .value = "SHEET",
              .help = "for megc2019: the same for SAMM"},
    [SKIP_FAULTY] = {.name = "skip-faulty", .help = "leave out the rows that cannot be used"},
};

typedef struct {
    const mx_value *values;
    mx_dataset_kind kind;
    const char *sheet;
    mx_names folders; /* of frames */
    mx_entries entries;
    int non_micro, absent;
} conversion;

static bool check_classes(mx_dataset_kind kind, int count, mx_error *error) {
    const mx_dataset_facts *facts = mx_facts_of(kind);
    if (facts->classes[count]) return true;
    mx_name known = {0};
    for (int other = 0; other <= MX_MOST_STANDARD_CLASSES; other++)
        if (facts->classes[other])
            known = mx_name_of("%s%s%d", known.text, *known.text ? " or " : ", only of ", other);
    return mx_fail(error, MX_ERROR_ARGUMENT, "%s has no standard set of %d classes%s", facts->name,
                   count, known.text);
}

static bool check_usage(const conversion *job, mx_error *error) {
    const mx_value *values = job->values;
    if (values[MEGC2019].given && (job->kind > MX_SMIC || values[CLASSES].given))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "--megc2019 is for casme2, samm and smic, and sets the classes itself");
    if ((values[CASME2].given || values[SAMM].given) && job->kind != MX_MEGC2019)
        return mx_fail(error, MX_ERROR_ARGUMENT, "--casme2 and --samm are for the kind megc2019");
    if (values[ROOT].given && job->kind == MX_SMIC)
        mx_note("SMIC's frames are those in %s, so --root changes nothing", job->sheet);
    if (mx_path_has_extension(values[OUTPUT].text, ".xlsx"))
        return mx_fail(error, MX_ERROR_ARGUMENT, "a manifest is CSV; end its name in .csv");
    return !values[CLASSES].given || check_classes(job->kind, values[CLASSES].integer, error);
}

static bool add_root(conversion *job, const char *root, char real[MX_MAX_PATH], mx_error *error) {
    if (!mx_real_path(root, real, error)) return false;
    if (!mx_is_folder(real))
        return mx_fail(error, MX_ERROR_INPUT, "%s is a file; expected the folder above the frames",
                       root);
    return mx_list_frame_folders(real, &job->folders, error);
}

static bool add_coding(conversion *job, mx_dataset_kind kind, const mx_value *sheet,
                       mx_error *error) {
    if (!sheet->given) return true;
    mx_entries coded = {0};
    bool ok = mx_read_coding_sheet(kind, sheet->text, &coded, error) &&
              mx_copy_coding(&job->entries, kind, &coded, error);
    mx_entries_free(&coded);
    return ok;
}

static bool read_entries(conversion *job, mx_error *error) {
    char root[MX_MAX_PATH];
    if (job->kind == MX_SMIC)
        return add_root(job, job->sheet, root, error) &&
               mx_read_smic(root, &job->folders, &job->entries, &job->non_micro, error);
    bool ok = mx_read_coding_sheet(job->kind, job->sheet, &job->entries, error) &&
              add_coding(job, MX_CASME2, &job->values[CASME2], error) &&
              add_coding(job, MX_SAMM, &job->values[SAMM], error);
    for (int i = 0; ok && i < job->values[ROOT].count; i++)
        ok = add_root(job, job->values[ROOT].texts[i], root, error);
    return ok;
}

static bool fail_for_faults(const mx_entries *entries, const char *sheet, const char *advice,
                            mx_error *error) {
    mx_print_notes(entries, sheet);
    return mx_fail(error, MX_ERROR_INPUT, "%s: %d of %d rows cannot be used; %s", sheet,
                   mx_entries_count(entries, MX_ENTRY_FAULTY), entries->count, advice);
}

static bool select_entries(conversion *job, mx_error *error) {
    const mx_value *classes = &job->values[CLASSES], *listed = &job->values[MEGC2019];
    if (classes->given && job->kind != MX_MEGC2019)
        mx_map_classes(&job->entries, mx_facts_of(job->kind)->classes[classes->integer]);
    if (!listed->given) return true;
    mx_entries list = {0};
    bool ok = mx_read_coding_sheet(MX_MEGC2019, listed->text, &list, error) &&
              (mx_entries_count(&list, MX_ENTRY_FAULTY) == 0 ||
               fail_for_faults(&list, listed->text, "--megc2019 needs the whole list", error)) &&
              mx_keep_listed(&job->entries, job->kind, &list, &job->absent, error);
    mx_entries_free(&list);
    return ok;
}

static bool has_frames(const conversion *job) {
    return job->kind == MX_SMIC || job->values[ROOT].given;
}

static bool finish(const conversion *job, mx_error *error) {
    const mx_entries *entries = &job->entries;
    const char *path = job->values[OUTPUT].text;
    int kept = mx_entries_count(entries, MX_ENTRY_KEPT);
    if (mx_entries_count(entries, MX_ENTRY_FAULTY) > 0 && kept == 0)
        return fail_for_faults(entries, job->sheet, "is it this data set's?", error);
    if (mx_entries_count(entries, MX_ENTRY_FAULTY) > 0 && !job->values[SKIP_FAULTY].given)
        return fail_for_faults(entries, job->sheet, "mend them, or add --skip-faulty", error);
    if (kept == 0)
        return mx_fail(error, MX_ERROR_INPUT, "%s: none of its %d rows is among those asked for",
                       job->sheet, entries->count);
    mx_print_notes(entries, job->sheet);
    if (!mx_write_manifest(entries, path, error) || !mx_print_account(entries, path, error))
        return false;
    if (job->non_micro > 0) printf("Left out %d in non_micro folders\n", job->non_micro);
    if (job->absent > 0) printf("Missing here, but in the MEGC2019 list: %d\n", job->absent);
    if (!has_frames(job))
        mx_note("The frames were not looked for: give --root, or keep the manifest beside them.");
    return true;
}

/* Most frames are never opened, and there may be millions: so only if a file would be replaced. */
static bool check_output(const conversion *job, mx_error *error) {
    const char *path = job->values[OUTPUT].text;
    const int count = mx_file_exists(path) ? job->folders.count : 0;
    for (int i = 0; i < count; i++)
        if (!mx_protect_input(job->folders.names[i], error)) return false;
    return mx_output_check(path, error);
}

static bool run(const mx_arguments *arguments, mx_error *error) {
    conversion job = {.values = arguments->values,
                      .kind = mx_find_dataset_kind(arguments->operands[0]),
                      .sheet = arguments->operands[1]};
    if (job.kind == MX_DATASET_KIND_COUNT)
        return mx_fail(error, MX_ERROR_ARGUMENT, "KIND must be " MX_DATASET_KINDS ", not \"%s\"",
                       arguments->operands[0]);
    bool ok = check_usage(&job, error) && read_entries(&job, error) &&
              select_entries(&job, error) && check_output(&job, error);
    if (ok && has_frames(&job))
        ok = mx_find_folders(&job.entries, &job.folders, error) &&
             mx_fit_to_frames(&job.entries, error) &&
             mx_find_apexes(&job.entries, arguments->threads, error);
    ok = ok && finish(&job, error);
    mx_entries_free(&job.entries);
    mx_names_free(&job.folders);
    return ok;
}

const mx_command mx_dataset_command = {
    .name = "dataset",
    .summary = "Write a manifest from a data set's own sheet",
    .operands = "KIND SHEET",
    .min_operands = 2,
    .max_operands = 2,
    .details = "KIND is " MX_DATASET_KINDS ".\n"
               "SHEET is its .xlsx or CSV file; for smic, the folder of its frames. Every row is\n"
               "kept with the sheet's own label, unless an option says otherwise. With --root,\n"
               "frame numbers are checked, and missing or impossible apexes are found.",
    .example = "microexpr dataset casme2 CASME2-coding-20140508.xlsx --root Cropped --classes 5 "
               "-o casme2.csv",
    MX_OPTIONS(OPTIONS),
    .takes_threads = true,
    .run = run,
};
