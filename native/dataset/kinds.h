/* What is known of each public data set: its sheet, its folders and its classes. */
#ifndef MX_DATASET_KINDS_H
#define MX_DATASET_KINDS_H

#include "base/error.h"

#define MX_DATASET_KINDS "casme2, samm, smic, samm-long, casme-sq, casme3 or megc2019"

typedef enum {
    MX_CASME2,
    MX_SAMM,
    MX_SMIC,
    MX_SAMM_LONG,
    MX_CASME_SQ,
    MX_CASME3,
    MX_MEGC2019,
    MX_DATASET_KIND_COUNT,
} mx_dataset_kind;

enum { MX_MOST_STANDARD_CLASSES = 5 };

typedef struct {
    const char *name;
    const char *dataset; /* for the manifest; kinds that hold the same people share it */
    double fps;
    int naming_folders;    /* how many folders at the end of a path tell its clip */
    bool holds_recordings; /* its rows are events in long recordings, to be spotted */
    bool has_frame_zero;
    /* The standard sets of classes, by their number: "negative=disgust,repression surprise". */
    const char *classes[MX_MOST_STANDARD_CLASSES + 1];
} mx_dataset_facts;

const mx_dataset_facts *mx_facts_of(mx_dataset_kind kind);
/* In any letter case. MX_DATASET_KIND_COUNT if there is none. */
mx_dataset_kind mx_find_dataset_kind(const char *name);

#endif
