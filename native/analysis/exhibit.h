/* An event's evidence as pictures to show, in a twentieth of its memory. */
#ifndef MX_ANALYSIS_EXHIBIT_H
#define MX_ANALYSIS_EXHIBIT_H

#include "system/file.h"

enum {
    MX_PICTURE_PLAIN,     /* the film's frames, side by side */
    MX_PICTURE_MAGNIFIED, /* the same */
    MX_PICTURE_FLOW,      /* in the Middlebury colours, over the onset */
    MX_PICTURE_ATTENTION, /* over the apex; empty if the model weighed every place alike */
    MX_PICTURE_COUNT,
};

enum { MX_ARROW_SPACING = 7, MX_ARROW_SIDE = MX_CROP_SIDE / MX_ARROW_SPACING };

typedef struct {
    mx_bytes jpegs[MX_PICTURE_COUNT];
    int frame_count;
    mx_point arrows[MX_ARROW_SIDE][MX_ARROW_SIDE]; /* the flow at the centre of each square */
    float longest_px;                              /* of the flow */
    mx_curves curves;
} mx_exhibit;

/* Fails in a build that cannot encode pictures. Call it before the work. */
bool mx_exhibit_check(mx_error *error);
bool mx_exhibit_make(const mx_evidence *evidence, mx_exhibit **exhibit, mx_error *error);
void mx_exhibit_free(mx_exhibit *exhibit);

#endif
