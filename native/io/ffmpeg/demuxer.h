/* The packets of a file's video stream. FFmpeg is handed the open file and no protocol, so it can
 * reach no other file and no network. */
#ifndef MX_IO_FFMPEG_DEMUXER_H
#define MX_IO_FFMPEG_DEMUXER_H

#include "base/error.h"

#include <libavformat/avformat.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    AVIOContext *bytes;
    AVFormatContext *container;
    AVStream *video;
    bool damaged;
    int64_t packets;
} mx_demuxer;

/* `demuxer` is all zeros, and stays where it is. Close it even if this fails. */
bool mx_demuxer_open(FILE *file, mx_demuxer *demuxer, mx_error *error);
void mx_demuxer_close(mx_demuxer *demuxer);
/* Sets `ended` in place of a packet at the end of a file that is whole. */
bool mx_demuxer_read(mx_demuxer *demuxer, AVPacket *packet, bool *ended, mx_error *error);

#endif
