/* Takes the place of io/ffmpeg/ in a build without FFmpeg. */
#include "io/source.h"
#include "io/video_writer.h"

#if !MX_HAS_FFMPEG

static bool fail_to_write(mx_error *error) {
    return mx_fail(error, MX_ERROR_UNAVAILABLE,
                   "this build writes no video; install FFmpeg's libraries "
                   "(libavformat-dev, libswscale-dev) and build again");
}

bool mx_video_source_open(FILE *stream, int threads, mx_source *source, mx_error *error) {
    (void)stream, (void)threads, (void)source;
    return mx_fail(error, MX_ERROR_UNAVAILABLE,
                   "this build has no FFmpeg, so it reads only Y4M and folders of frames; pipe in "
                   "\"ffmpeg -i CLIP -f yuv4mpegpipe -\" and give - as the input");
}

bool mx_video_writer_open(const char *path, const mx_video_settings *settings,
                          mx_video_writer **writer, mx_error *error) {
    (void)path, (void)settings;
    *writer = NULL;
    return fail_to_write(error);
}

bool mx_video_writer_push(mx_video_writer *writer, const mx_frame *frame, mx_error *error) {
    (void)writer, (void)frame;
    return fail_to_write(error);
}

bool mx_video_writer_finish(mx_video_writer *writer, mx_error *error) {
    (void)writer;
    return fail_to_write(error);
}

void mx_video_writer_close(mx_video_writer *writer) { (void)writer; }

#endif
