/* Middlebury's .flo files. A flow is two planes of one size: rightward, then downward. */
#ifndef MX_IO_FLO_H
#define MX_IO_FLO_H

#include "image/plane.h"

/* Allocates both planes; free each with mx_plane_free. Refuses NaN and infinity, but keeps values
 * over 1e9, which Middlebury uses for unknown flow. */
bool mx_flo_read(const char *path, mx_plane flow[2], mx_error *error);
bool mx_flo_write(const char *path, const mx_plane flow[2], mx_error *error);

#endif
