/* Runs the backbones on the flow images of a job's clips. */
#ifndef MX_JOB_IMAGE_VIEWS_H
#define MX_JOB_IMAGE_VIEWS_H

#include "job/job.h"

/* Fills each example's `views`: the plain one, and those copies that the recipe may train on. */
bool mx_read_image_views(mx_job *job, mx_error *error);

#endif
