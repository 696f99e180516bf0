#ifndef MX_IO_FFMPEG_LOG_H
#define MX_IO_FFMPEG_LOG_H

/* Keeps FFmpeg from printing. Some demuxers only log damage and carry on, so from then on an error
 * that an AVFormatContext logs sets the bool that its `opaque` points to, if any. */
void mx_ffmpeg_take_log(void);

#endif
