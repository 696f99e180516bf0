/* The portraits to simulate from, and which of them are kept out of training. */
#ifndef MX_SIMULATE_PEOPLE_H
#define MX_SIMULATE_PEOPLE_H

#include "system/file.h"

enum { SIM_NAME_BYTES = 256, SIM_MAX_FOLDERS = 16 };

typedef struct {
    int folder;
    char file[SIM_NAME_BYTES];
    char subject[SIM_NAME_BYTES];                           /* "faces/ann" for faces/ann.jpg */
    char ethnicity[SIM_NAME_BYTES], gender[SIM_NAME_BYTES]; /* "" when unknown */
    bool held_out;
} sim_person;

/* Start with all zeros. */
typedef struct {
    const char *folders[SIM_MAX_FOLDERS];
    int folder_count;
    sim_person *people; /* folder by folder */
    int count;
    size_t capacity;
} sim_people;

/* Adds the images in a folder, whose path must outlive `people`. A people.csv in the folder or
 * beside it describes them, if its column face_id names every one. */
bool sim_people_add_folder(sim_people *people, const char *folder, mx_error *error);
/* `subjects` has commas between them, and each must exist. */
bool sim_people_hold_out(sim_people *people, const char *subjects, mx_error *error);
/* Holds out this share of each folder's people who are not held out yet, evenly spaced. */
void sim_people_hold_out_share(sim_people *people, double share);
void sim_people_free(sim_people *people);

#endif
