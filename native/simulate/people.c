#include "simulate/people.h"

#include "base/memory.h"
#include "io/image.h"
#include "io/sheet.h"

#include <math.h>
#include <string.h>

/* The folder's own name, without the slashes after it. */
static void name_folder(const char *folder, char name[SIM_NAME_BYTES]) {
    size_t end = strlen(folder);
    while (end > 0 && folder[end - 1] == '/') end--;
    size_t start = end;
    while (start > 0 && folder[start - 1] != '/') start--;
    (void)snprintf(name, SIM_NAME_BYTES, "%.*s", (int)(end - start), folder + start);
}

static bool add_person(sim_people *people, const char *folder_name, const char *file,
                       mx_error *error) {
    sim_person *grown =
        mx_grow(people->people, &people->capacity, (size_t)people->count + 1, sizeof *grown, error);
    if (!grown) return false;
    people->people = grown;
    sim_person *person = &grown[people->count++];
    *person = (sim_person){.folder = people->folder_count};
    int stem = (int)(strrchr(file, '.') - file);
    if (snprintf(person->file, SIM_NAME_BYTES, "%s", file) >= SIM_NAME_BYTES ||
        snprintf(person->subject, SIM_NAME_BYTES, "%s/%.*s", folder_name, stem, file) >=
            SIM_NAME_BYTES)
        return mx_fail(error, MX_ERROR_LIMIT, "%s: the name is too long; shorten it", file);
    return true;
}

/* Returns how many of the people the sheet's current row describes for the first time. */
static int describe(const mx_sheet *sheet, sim_person *people, int count, bool *described) {
    const char *id = mx_sheet_cell(sheet, mx_sheet_find_column(sheet, "face_id"));
    int found = 0;
    for (int i = 0; i < count; i++) {
        if (described[i] || strcmp(mx_path_name(people[i].subject), id) != 0) continue;
        (void)snprintf(people[i].ethnicity, SIM_NAME_BYTES, "%s",
                       mx_sheet_cell(sheet, mx_sheet_find_column(sheet, "face_eth")));
        (void)snprintf(people[i].gender, SIM_NAME_BYTES, "%s",
                       mx_sheet_cell(sheet, mx_sheet_find_column(sheet, "face_gender")));
        described[i] = true;
        found++;
    }
    return found;
}

/* A sheet that misses somebody is about another folder, whose files may have the same names. */
static bool read_sheet(const char *folder, sim_person *people, int count, mx_error *error) {
    static const char *const REQUIRED[] = {"face_id", NULL};
    char path[MX_MAX_PATH];
    if (!mx_path_format(path, error, "%s/people.csv", folder)) return false;
    if (!mx_file_exists(path) && !mx_path_format(path, error, "%s/../people.csv", folder))
        return false;
    if (!mx_file_exists(path)) return true;
    mx_sheet *sheet = NULL;
    bool *described = mx_allocate((size_t)count, sizeof *described, error), ended = false;
    bool ok = described && mx_sheet_open(path, REQUIRED, &sheet, error);
    int found = 0;
    while (ok && (ok = mx_sheet_next(sheet, &ended, error)) && !ended)
        found += describe(sheet, people, count, described);
    for (int i = 0; found < count && i < count; i++)
        people[i].ethnicity[0] = people[i].gender[0] = 0;
    mx_sheet_close(sheet);
    mx_free(described);
    return ok;
}

bool sim_people_add_folder(sim_people *people, const char *folder, mx_error *error) {
    if (people->folder_count == SIM_MAX_FOLDERS)
        return mx_fail(error, MX_ERROR_LIMIT, "expected at most %d folders of portraits",
                       SIM_MAX_FOLDERS);
    char folder_name[SIM_NAME_BYTES];
    name_folder(folder, folder_name);
    mx_names names;
    if (!mx_image_list(folder, &names, error)) return false;
    int first = people->count;
    bool ok = true;
    for (int i = 0; ok && i < names.count; i++)
        ok = add_person(people, folder_name, names.names[i], error);
    mx_names_free(&names);
    people->folders[people->folder_count++] = folder;
    if (ok && people->count == first)
        return mx_fail(error, MX_ERROR_INPUT,
                       "%s: expected JPEG, PNG or BMP portraits, but found none", folder);
    return ok && read_sheet(folder, people->people + first, people->count - first, error);
}

static bool hold_out(sim_people *people, const char *subject, size_t length) {
    bool found = false;
    for (int i = 0; i < people->count; i++) {
        sim_person *person = &people->people[i];
        if (strlen(person->subject) == length && !strncmp(person->subject, subject, length))
            found = person->held_out = true;
    }
    return found;
}

bool sim_people_hold_out(sim_people *people, const char *subjects, mx_error *error) {
    while (*subjects) {
        size_t length = strcspn(subjects, ",");
        if (!hold_out(people, subjects, length))
            return mx_fail(error, MX_ERROR_ARGUMENT,
                           "--hold-out: expected a subject such as %s, but there is no %.*s",
                           people->people[0].subject, (int)length, subjects);
        subjects += length + (subjects[length] == ',');
    }
    return true;
}

void sim_people_hold_out_share(sim_people *people, double share) {
    int seen[SIM_MAX_FOLDERS] = {0};
    for (int i = 0; i < people->count; i++) {
        sim_person *person = &people->people[i];
        if (person->held_out) continue;
        int place = seen[person->folder]++;
        if (round(share * (place + 1)) > round(share * place))
            hold_out(people, person->subject, strlen(person->subject));
    }
}

void sim_people_free(sim_people *people) {
    mx_free(people->people);
    *people = (sim_people){0};
}
