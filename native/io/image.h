/* JPEG, PNG and BMP files. */
#ifndef MX_IO_IMAGE_H
#define MX_IO_IMAGE_H

#include "system/file.h"

/* Whether the name ends as that of an image that mx_image_read takes. */
bool mx_is_image_name(const char *path);
/* The names of a folder's images. */
bool mx_image_list(const char *folder, mx_names *names, mx_error *error);
/* Reads an image as a grey or RGBA frame, with its EXIF orientation as rotation and mirroring. */
bool mx_image_read(const char *path, mx_frame *frame, mx_error *error);
/* Frees a frame from mx_image_read. Accepts all zeros. */
void mx_image_free(mx_frame *frame);
/* Writes a grey or RGBA frame as it is stored: JPEG for .jpg or .jpeg, and otherwise PNG. */
bool mx_image_write(const char *path, const mx_frame *frame, mx_error *error);

#endif
