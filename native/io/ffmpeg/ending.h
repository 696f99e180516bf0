#ifndef MX_IO_FFMPEG_ENDING_H
#define MX_IO_FFMPEG_ENDING_H

#include <libavformat/avformat.h>
#include <stdbool.h>
#include <stdio.h>

/* FFmpeg reads some containers to a cut without complaint. This tells whether such a file lacks
 * the end that its format has. It moves the file's position. */
bool mx_ends_too_soon(AVFormatContext *container, FILE *file);

#endif
