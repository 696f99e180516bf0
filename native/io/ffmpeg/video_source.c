/* A video file's frames, decoded in order and given timestamps that rise. */
#include "io/source.h"

#include "base/memory.h"
#include "image/frame.h"
#include "io/ffmpeg/demuxer.h"
#include "io/ffmpeg/picture.h"
#include "io/video_rules.h"

#include <libavcodec/avcodec.h>
#include <math.h>

enum { MAX_DECODER_THREADS = 8 }; /* each holds frames of its own, and more gain little */

typedef struct {
    mx_demuxer demuxer;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *picture;
    mx_picture_converter converter;
    mx_video_clock clock;
} video_source;

static bool open_decoder(video_source *video, int threads, mx_error *error) {
    const AVStream *stream = video->demuxer.video;
    const AVCodecParameters *parameters = stream->codecpar;
    const AVCodec *codec = avcodec_find_decoder(parameters->codec_id);
    if (!codec)
        return mx_fail(error, MX_ERROR_UNAVAILABLE,
                       "this FFmpeg cannot decode its video (%s); export it as H.264",
                       avcodec_get_name(parameters->codec_id));
    video->decoder = avcodec_alloc_context3(codec);
    video->packet = av_packet_alloc();
    video->picture = av_frame_alloc();
    if (!video->decoder || !video->packet || !video->picture ||
        avcodec_parameters_to_context(video->decoder, parameters) < 0)
        return mx_fail(error, MX_ERROR_MEMORY, "out of memory while opening the video");
    video->decoder->pkt_timebase = stream->time_base;
    video->decoder->thread_count = av_clip(threads, 1, MAX_DECODER_THREADS);
    video->decoder->max_pixels = MX_MAX_DECODED_PIXELS;
    int result = avcodec_open2(video->decoder, codec, NULL);
    return result >= 0 || mx_fail(error, MX_ERROR_INPUT, "its video (%s) cannot be decoded: %s",
                                  codec->name, av_err2str(result));
}

static double stamp_ms(const video_source *video) {
    int64_t stamp = video->picture->best_effort_timestamp;
    if (stamp == AV_NOPTS_VALUE) return NAN;
    return (double)stamp * av_q2d(video->demuxer.video->time_base) * 1000;
}

static bool advance(void *state, mx_position *position, mx_error *error) {
    video_source *video = state;
    int result;
    while ((result = avcodec_receive_frame(video->decoder, video->picture)) == AVERROR(EAGAIN)) {
        bool ended;
        if (!mx_demuxer_read(&video->demuxer, video->packet, &ended, error)) return false;
        result = avcodec_send_packet(video->decoder, ended ? NULL : video->packet);
        if (result < 0) break;
    }
    position->ended = result == AVERROR_EOF;
    if (position->ended) return true;
    /* A decoder hides damage by guessing at pixels, which would look like movement. */
    if (result < 0 || video->picture->decode_error_flags ||
        video->picture->flags & AV_FRAME_FLAG_CORRUPT)
        return mx_fail(error, MX_ERROR_INPUT,
                       "the video is cut off or damaged near frame %lld; copy or export it again",
                       (long long)position->number);
    if (!mx_frame_check_size(video->picture->width, video->picture->height, error)) return false;
    mx_picture_note_size(&video->converter, video->demuxer.video, video->picture);
    position->ms = mx_video_clock_next(&video->clock, stamp_ms(video));
    return true;
}

static bool load(void *state, mx_frame *frame, mx_error *error) {
    video_source *video = state;
    return mx_picture_to_frame(&video->converter, video->demuxer.video, video->picture, frame,
                               error);
}

static void close_video(void *state) {
    video_source *video = state;
    mx_picture_converter_free(&video->converter);
    av_frame_free(&video->picture);
    av_packet_free(&video->packet);
    avcodec_free_context(&video->decoder);
    mx_demuxer_close(&video->demuxer);
    mx_free(video);
}

/* FFmpeg 5 does not flag them all. */
static bool is_raw(const AVInputFormat *format) {
    return format->flags & AVFMT_NOTIMESTAMPS || mx_is_raw_container(format->name);
}

static double stated_fps(const AVStream *stream) {
    AVRational rate = stream->avg_frame_rate;
    /* Where it found no rate, FFmpeg's other guess is that of the clock. */
    if (rate.num <= 0 && av_cmp_q(stream->r_frame_rate, av_inv_q(stream->time_base)) != 0)
        rate = stream->r_frame_rate;
    return rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 0;
}

static int64_t estimate_count(const mx_demuxer *demuxer, double fps) {
    enum { UNKNOWN_COUNT = 1 << 30 }; /* in an AVI file that was written to a pipe */
    int64_t stated = demuxer->video->nb_frames;
    if (stated > 0) return stated < UNKNOWN_COUNT ? stated : 0;
    return llround(fmax(0, (double)demuxer->container->duration / AV_TIME_BASE) *
                   fmin(fps, MX_MAX_FPS));
}

bool mx_video_source_open(FILE *stream, int threads, mx_source *source, mx_error *error) {
    video_source *video = mx_allocate(1, sizeof *video, error);
    if (!video) return false;
    *source = (mx_source){.state = video, .advance = advance, .load = load, .close = close_video};
    if (!mx_demuxer_open(stream, &video->demuxer, error) || !open_decoder(video, threads, error))
        return false;

    source->needs_fps = is_raw(video->demuxer.container->iformat);
    source->fps = stated_fps(video->demuxer.video);
    source->count = estimate_count(&video->demuxer, source->fps);
    video->clock = mx_video_clock_at(source->fps);
    return true;
}
