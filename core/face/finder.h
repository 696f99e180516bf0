/* Finds faces and their landmarks in frames. An `mx_finder` holds the networks and is shared; an
 * `mx_search` holds the memory that one stream needs to run them. */
#ifndef MX_FACE_FINDER_H
#define MX_FACE_FINDER_H

#include "base/error.h"
#include "face/detector.h"

typedef struct mx_search mx_search;

/* The finder must outlive the search. */
bool mx_search_open(const mx_finder *finder, mx_simd simd, mx_search **search, mx_error *error);
void mx_search_close(mx_search *search);

/* Finding no face is not a failure of any call here. Frames must have passed `mx_frame_check`. */

/* Likely faces in these views. Only a fitted mesh confirms one. */
bool mx_search_detect(mx_search *search, const mx_frame *frame, const mx_face_windows *views,
                      mx_face_windows *detections, mx_error *error);
/* One run of the mesh network. */
bool mx_search_fit(mx_search *search, const mx_frame *frame, mx_face_window window, mx_mesh *mesh,
                   mx_error *error);
/* Fits again until the window stops moving, as a window from the detector needs. */
bool mx_search_settle(mx_search *search, const mx_frame *frame, mx_face_window window,
                      mx_mesh *mesh, mx_error *error);
/* Fits a face from an earlier frame, where its next window was `last`: in one run, unless it has
 * jumped, as at a cut. To tell that, `mesh->look` must come in as it was in that frame. */
bool mx_search_track(mx_search *search, const mx_frame *frame, mx_face_window last, mx_mesh *mesh,
                     mx_error *error);

/* Follows one face. If `mesh` has a face, it is tracked into this frame; if not, or if it is lost,
 * the frame's largest face is taken. Start with a zeroed mesh, and ask `mx_mesh_has_face` after. */
bool mx_search_follow(mx_search *search, const mx_frame *frame, mx_mesh *mesh, mx_error *error);

#endif
