/* From the words of a sheet to a clip's subject and folder. */
#ifndef MX_DATASET_NAMING_H
#define MX_DATASET_NAMING_H

#include "dataset/entries.h"

enum { MX_MOST_RENAMED = 100 };

/* CAS(ME)^2's sheet and its folders call subjects and videos by different numbers. */
typedef struct {
    int subjects[MX_MOST_RENAMED]; /* the folders' number for each of the sheet's; 0 if unknown */
    struct {
        mx_name name; /* "anger1" */
        int number;   /* 401 */
    } videos[MX_MOST_RENAMED];
    int video_count;
} mx_renaming;

/* From the workbook's second and third worksheets; what they do not say is as published. */
bool mx_renaming_read(const char *path, mx_renaming *renaming, mx_error *error);

/* Sets `subject` and `folder` from `kind`, `clip` and, for some kinds, `label` or `onset`. Only
 * CAS(ME)^2 needs `renaming`. */
bool mx_name_entry(mx_entry *entry, const char *subject, const mx_renaming *renaming,
                   mx_error *error);

/* The same text for every spelling of a clip's folder: "Cropped/Sub01/EP02_01f" is "sub1/ep2_1f".
 */
mx_name mx_folder_key(mx_dataset_kind kind, const char *path);

#endif
