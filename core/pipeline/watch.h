/* Spots one face's expressions and has each recognised. */
#ifndef MX_PIPELINE_WATCH_H
#define MX_PIPELINE_WATCH_H

#include "pipeline/observer.h"
#include "pipeline/requests.h"

/* What the watches of one analyzer share. */
typedef struct {
    mx_observer *observer;
    mx_recognizer *recognizer;
    mx_observation observation; /* scratch */
    mx_results results;
    mx_requests *requests; /* NULL unless the model has backbones */
    float sensitivity;
    bool keeps_evidence;
} mx_workbench;

typedef struct mx_watch mx_watch;

/* The workbench and the track are borrowed. */
bool mx_watch_open(mx_workbench *bench, const mx_track *track, mx_watch **watch, mx_error *error);
void mx_watch_close(mx_watch *watch);

/* Call the first for each sample that the track gains, and the second when it breaks or the
 * stream ends. */
bool mx_watch_sample(mx_watch *watch, int face, mx_error *error);
bool mx_watch_end(mx_watch *watch, bool broken, mx_error *error);

#endif
