#include "dataset/naming.h"

#include "base/memory.h"
#include "io/sheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char DIGITS[] = "0123456789";

static const int PUBLISHED_SUBJECTS[] = {0,  15, 16, 19, 20, 21, 22, 23, 24, 25, 26, 27,
                                         29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 40};
static const struct {
    const char *name;
    int number;
    const char *title; /* as the folders spell it */
} PUBLISHED_VIDEOS[] = {
    {"disgust1", 101, "disgustingteeth"}, {"disgust2", 102, "eatingworms"},
    {"anger1", 401, "girlcrashing"},      {"anger2", 402, "beatingpregnantwoman"},
    {"happy1", 502, "funnyerrors"},       {"happy2", 503, "unnyfarting"},
    {"happy3", 505, "funnyinnovations"},  {"happy4", 507, "climbingthewall"},
    {"happy5", 508, "funnydunkey"},
};

/* The number in "1", "001", "1.0", "s1" or "sub01"; or -1. */
static int number_in(const char *text) {
    while (isalpha((unsigned char)*text)) text++;
    size_t digits = strspn(text, DIGITS);
    if (digits == 0 || digits > 6 || (text[digits] && strcmp(text + digits, ".0") != 0)) return -1;
    return (int)strtol(text, NULL, 10);
}

static void rename_subject(const mx_sheet *sheet, mx_renaming *renaming) {
    int in_folders = number_in(mx_sheet_cell(sheet, 0)), own = number_in(mx_sheet_cell(sheet, 2));
    if (in_folders > 0 && own >= 0 && own < MX_MOST_RENAMED) renaming->subjects[own] = in_folders;
}

static void add_video(mx_renaming *renaming, const char *name, int number) {
    if (number < 0 || renaming->video_count == MX_MOST_RENAMED) return;
    renaming->videos[renaming->video_count].name = mx_name_of("%s", name);
    renaming->videos[renaming->video_count++].number = number;
}

static void rename_video(const mx_sheet *sheet, mx_renaming *renaming) {
    add_video(renaming, mx_sheet_cell(sheet, 1), number_in(mx_sheet_cell(sheet, 0)));
}

static bool read_worksheet(const char *path, int worksheet,
                           void (*take_row)(const mx_sheet *, mx_renaming *), mx_renaming *renaming,
                           mx_error *error) {
    mx_sheet_settings settings = {(const char *[]){"number", NULL}, "number", worksheet};
    mx_sheet *sheet;
    if (!mx_sheet_open_with(path, settings, &sheet, error)) return false;
    bool ok, ended;
    while ((ok = mx_sheet_next(sheet, &ended, error)) && !ended) take_row(sheet, renaming);
    mx_sheet_close(sheet);
    return ok;
}

bool mx_renaming_read(const char *path, mx_renaming *renaming, mx_error *error) {
    *renaming = (mx_renaming){0};
    memcpy(renaming->subjects, PUBLISHED_SUBJECTS, sizeof PUBLISHED_SUBJECTS);
    if (!read_worksheet(path, 1, rename_subject, renaming, error) ||
        !read_worksheet(path, 2, rename_video, renaming, error))
        return false;
    for (int i = 0; i < MX_COUNT(PUBLISHED_VIDEOS); i++)
        add_video(renaming, PUBLISHED_VIDEOS[i].name, PUBLISHED_VIDEOS[i].number);
    return true;
}

static const char *title_of(int video) {
    for (int i = 0; i < MX_COUNT(PUBLISHED_VIDEOS); i++)
        if (PUBLISHED_VIDEOS[i].number == video) return PUBLISHED_VIDEOS[i].title;
    return "";
}

/* "anger1_2" is the second event in the video anger1, and "006_1_2" that in 006_1. */
static mx_name recording_of(const char *event) {
    const char *last = strrchr(event, '_');
    return mx_name_of("%.*s", (int)(last ? (size_t)(last - event) : strlen(event)), event);
}

static bool name_casme_sq(mx_entry *entry, int own, const mx_renaming *renaming, mx_error *error) {
    int subject = own < MX_MOST_RENAMED ? renaming->subjects[own] : 0;
    if (subject == 0)
        return mx_fail(error, MX_ERROR_INPUT, "subject %d is not in the second worksheet", own);
    entry->subject = mx_name_of("s%d", subject);
    mx_name name = recording_of(entry->clip.text);
    for (int i = 0; i < renaming->video_count; i++) {
        int video = renaming->videos[i].number;
        if (strcasecmp(renaming->videos[i].name.text, name.text) != 0) continue;
        entry->folder =
            mx_name_of("rawpic/s%d/%d_%04d%s", subject, subject, video, title_of(video));
        return true;
    }
    return mx_fail(error, MX_ERROR_INPUT, "the video \"%s\" is not in the third worksheet",
                   name.text);
}

bool mx_name_entry(mx_entry *entry, const char *subject, const mx_renaming *renaming,
                   mx_error *error) {
    const char *clip = entry->clip.text;
    if (entry->kind == MX_CASME3) {
        entry->subject = mx_name_of("%s", subject);
        entry->folder = mx_name_of("%s/%s/color", subject, clip);
        entry->clip = mx_name_of("%s_%lld", clip, (long long)entry->onset);
        return true;
    }
    int number = number_in(subject);
    if (number < 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "the subject must be a number, such as 01 or sub01, not \"%.60s\"", subject);
    switch (entry->kind) {
    case MX_CASME2:
        if (isdigit((unsigned char)*clip))
            return mx_fail(error, MX_ERROR_INPUT,
                           "CASME II's clips have names such as EP02_01f, not \"%.60s\"; is this "
                           "another data set's sheet?",
                           clip);
        entry->subject = mx_name_of("sub%02d", number);
        entry->folder = mx_name_of("sub%02d/%s", number, clip);
        return true;
    case MX_SAMM:
    case MX_SAMM_LONG:
        if (!isdigit((unsigned char)*clip))
            return mx_fail(
                error, MX_ERROR_INPUT,
                "SAMM's clips have names such as 006_1_2, not \"%.60s\"; is this another "
                "data set's sheet?",
                clip);
        entry->subject = mx_name_of("%03d", number);
        entry->folder =
            entry->kind == MX_SAMM ? mx_name_of("%03d/%s", number, clip) : recording_of(clip);
        return true;
    case MX_SMIC:
        entry->subject = mx_name_of("s%02d", number);
        entry->folder = mx_name_of("HS/s%d/micro/%s/s%d%s", number, entry->label.text, number,
                                   clip + strcspn(clip, "_"));
        return true;
    default:
        return name_casme_sq(entry, number, renaming, error);
    }
}

mx_name mx_folder_key(mx_dataset_kind kind, const char *path) {
    const char *start = path + strlen(path);
    for (int parts = mx_facts_of(kind)->naming_folders; start > path; start--)
        if (start[-1] == '/' && --parts == 0) break;
    mx_name key = {0};
    size_t length = 0;
    for (const char *at = start; *at && length < sizeof key.text - 1; at++) {
        bool in_number = length > 0 && isdigit((unsigned char)key.text[length - 1]);
        if (*at == '0' && !in_number && isdigit((unsigned char)at[1])) continue;
        key.text[length++] = (char)tolower((unsigned char)*at);
    }
    /* The title that follows a video's number differs between copies. */
    if (kind == MX_CASME_SQ) key.text[strspn(key.text, "0123456789_")] = '\0';
    return key;
}
