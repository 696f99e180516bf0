#ifndef MX_IO_EXIF_H
#define MX_IO_EXIF_H

#include "microexpr.h"

/* Sets the frame's rotation and mirroring from a JPEG file's orientation tag, if it has one.
 * stb_image reads no metadata. */
void mx_exif_orient(const uint8_t *jpeg, size_t size, mx_frame *frame);

#endif
