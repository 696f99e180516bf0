#include "dataset/kinds.h"

#include <strings.h>

#define THREE "negative positive surprise"
#define CASME3_THREE "negative=anger,disgust,fear,sad,sadness positive=happy,happiness surprise"

static const char SAMM_THREE[] =
    "negative=anger,contempt,disgust,fear,sadness positive=happiness surprise";
static const char CASME_SQ_FOUR[] = THREE " others";
static const char CASME3_FOUR[] = CASME3_THREE " others";

static const mx_dataset_facts FACTS[MX_DATASET_KIND_COUNT] = {
    [MX_CASME2] = {"casme2", "casme2", .fps = 200, .naming_folders = 2,
                   .classes = {[3] = "negative=disgust,repression positive=happiness surprise",
                               [5] = "disgust happiness others repression surprise"}},
    [MX_SAMM] = {"samm", "samm", .fps = 200, .naming_folders = 1,
                 .classes = {[3] = SAMM_THREE, [5] = "anger contempt happiness other surprise"}},
    [MX_SMIC] = {"smic", "smic", .fps = 100, .naming_folders = 1, .classes = {[3] = THREE}},
    [MX_SAMM_LONG] = {"samm-long", "samm", .fps = 200, .naming_folders = 1,
                      .holds_recordings = true},
    [MX_CASME_SQ] = {"casme-sq", "casme-sq", .fps = 30, .naming_folders = 1,
                     .holds_recordings = true, .classes = {[3] = THREE, [4] = CASME_SQ_FOUR}},
    [MX_CASME3] = {"casme3", "casme3", .fps = 30, .naming_folders = 3, .has_frame_zero = true,
                   .classes = {[3] = CASME3_THREE, [4] = CASME3_FOUR}},
    [MX_MEGC2019] = {"megc2019", .classes = {[3] = THREE}},
};

const mx_dataset_facts *mx_facts_of(mx_dataset_kind kind) { return &FACTS[kind]; }

mx_dataset_kind mx_find_dataset_kind(const char *name) {
    mx_dataset_kind kind = 0;
    while (kind < MX_DATASET_KIND_COUNT && strcasecmp(FACTS[kind].name, name) != 0) kind++;
    return kind;
}
