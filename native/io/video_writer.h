/* Writes MP4: H.264 where FFmpeg has libx264 or libopenh264, and otherwise MPEG-4. The same frames
 * give the same bytes. Each thread may have its own writer. */
#ifndef MX_IO_VIDEO_WRITER_H
#define MX_IO_VIDEO_WRITER_H

#include "base/error.h"

enum { MX_VIDEO_BEST = 10, MX_VIDEO_GOOD = 18, MX_VIDEO_WORST = 45 };

typedef struct {
    int quantiser; /* H.264's, from MX_VIDEO_BEST to MX_VIDEO_WORST; 0 means MX_VIDEO_GOOD */
    double fps;    /* the usual rate, or 0 if unknown; frames keep their own timestamps */
    /* MPEG-4 in any case. Browsers do not play it, but OpenH264 takes blocks that barely change for
     * background and freezes them, at any quantiser, and faint movements go with them. */
    bool faithful;
} mx_video_settings;

typedef struct mx_video_writer mx_video_writer;

bool mx_video_writer_open(const char *path, const mx_video_settings *settings,
                          mx_video_writer **writer, mx_error *error);
/* Takes any pixel format, as stored: rotation, mirroring and pixel aspect are ignored. The first
 * frame sets the size, less a row or column where that is odd; later ones are scaled to it. */
bool mx_video_writer_push(mx_video_writer *writer, const mx_frame *frame, mx_error *error);
/* Puts the file in place. */
bool mx_video_writer_finish(mx_video_writer *writer, mx_error *error);
/* Leaves nothing behind, unless the video was finished. */
void mx_video_writer_close(mx_video_writer *writer);

#endif
