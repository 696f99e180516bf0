#include "io/ffmpeg/log.h"

#include <libavformat/avformat.h>
#include <stdatomic.h>
#include <stdbool.h>

static void take_message(void *context, int level, const char *format, va_list arguments) {
    (void)format, (void)arguments;
    if (level > AV_LOG_ERROR || !context || *(const AVClass **)context != avformat_get_class())
        return;
    bool *damaged = ((AVFormatContext *)context)->opaque;
    if (damaged) *damaged = true;
}

void mx_ffmpeg_take_log(void) {
    static atomic_bool claimed, installed;
    if (!atomic_exchange(&claimed, true)) {
        av_log_set_callback(take_message);
        installed = true;
    }
    while (!installed) continue;
}
