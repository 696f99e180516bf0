#include "io/video_writer.h"

#include "base/memory.h"
#include "image/frame.h"
#include "io/ffmpeg/log.h"
#include "system/output.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
#include <math.h>

enum {
    TICKS_PER_MS = 60, /* times the common rates exactly, and MPEG-4 takes no finer clock */
    ASSUMED_FPS = 30,
    KEY_FRAME_INTERVAL = 120,
    MIN_H264_SIDE = 16, /* OpenH264's */
};

typedef struct {
    int width, height;
    enum AVPixelFormat format;
    bool full_range;
} scaler_input;

struct mx_video_writer {
    mx_video_settings settings;
    mx_output output;
    AVFormatContext *container;
    AVCodecContext *encoder; /* NULL until the first frame */
    struct SwsContext *scaler;
    scaler_input taken;
    AVFrame *picture;
    AVPacket *packet;
    double start_ms;
    int64_t last_pts, duration; /* in ticks; a frame is taken to last as long as the one before */
};

static bool check(const mx_video_writer *writer, int result, mx_error *error) {
    return result >= 0 || mx_fail(error, MX_ERROR_SYSTEM, "%s could not be written: %s",
                                  writer->output.path, av_err2str(result));
}

static int open_container(mx_video_writer *writer) {
    const char *path = writer->output.temporary[0] ? writer->output.temporary : writer->output.path;
    char url[MX_MAX_PATH + sizeof "file:"];
    snprintf(url, sizeof url, "file:%s", path);
    int result = avformat_alloc_output_context2(&writer->container, NULL, "mp4", url);
    if (result < 0) return result;
    writer->container->flags |= AVFMT_FLAG_BITEXACT;
    /* With its index first, a browser plays the file while it loads. */
    av_opt_set(writer->container->priv_data, "movflags", "faststart", 0);
    av_opt_set_int(writer->container->priv_data, "movie_timescale", 1000 * TICKS_PER_MS, 0);
    writer->picture = av_frame_alloc();
    writer->packet = av_packet_alloc();
    if (!writer->picture || !writer->packet) return AVERROR(ENOMEM);
    return avio_open(&writer->container->pb, url, AVIO_FLAG_WRITE);
}

bool mx_video_writer_open(const char *path, const mx_video_settings *settings,
                          mx_video_writer **writer, mx_error *error) {
    mx_video_writer *opened = *writer = mx_allocate(1, sizeof *opened, error);
    if (!opened) return false;
    mx_ffmpeg_take_log();
    opened->settings.faithful = settings->faithful;
    opened->settings.quantiser = settings->quantiser
                                     ? av_clip(settings->quantiser, MX_VIDEO_BEST, MX_VIDEO_WORST)
                                     : MX_VIDEO_GOOD;
    opened->settings.fps =
        settings->fps > 0 ? av_clipd(settings->fps, MX_MIN_FPS, MX_MAX_FPS) : ASSUMED_FPS;
    if (mx_output_open(path, &opened->output, error) &&
        check(opened, open_container(opened), error))
        return true;
    mx_video_writer_close(opened);
    *writer = NULL;
    return false;
}

static const AVCodec *choose_codec(const mx_video_settings *settings, const mx_frame *frame) {
    if (settings->faithful) return avcodec_find_encoder(AV_CODEC_ID_MPEG4);
    const AVCodec *codec = avcodec_find_encoder_by_name("libx264");
    if (!codec && frame->width >= MIN_H264_SIDE && frame->height >= MIN_H264_SIDE)
        codec = avcodec_find_encoder_by_name("libopenh264");
    return codec ? codec : avcodec_find_encoder(AV_CODEC_ID_MPEG4);
}

/* An encoder ignores the options of the others. */
static void set_quality(AVCodecContext *encoder, int quantiser) {
    /* MPEG-4's scale is the step itself, which in H.264 doubles every 6. */
    if (encoder->codec_id == AV_CODEC_ID_MPEG4)
        quantiser = av_clip((int)lround(exp2((quantiser - 12) / 6.0)), 1, 31);
    encoder->qmin = encoder->qmax = quantiser;
    av_opt_set_int(encoder->priv_data, "qp", quantiser, 0);
    av_opt_set(encoder->priv_data, "preset", "veryfast", 0);
}

static bool is_yuv(const mx_frame *frame) {
    return frame->format == MX_PIXELS_I420 || frame->format == MX_PIXELS_NV12;
}

static int open_encoder(mx_video_writer *writer, const mx_frame *frame) {
    static const enum AVColorSpace SPACES[] = {[MX_MATRIX_BT601] = AVCOL_SPC_SMPTE170M,
                                               [MX_MATRIX_BT709] = AVCOL_SPC_BT709,
                                               [MX_MATRIX_BT2020] = AVCOL_SPC_BT2020_NCL};
    const AVCodec *codec = choose_codec(&writer->settings, frame);
    if (!codec) return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *encoder = writer->encoder = avcodec_alloc_context3(codec);
    if (!encoder) return AVERROR(ENOMEM);
    encoder->width = writer->picture->width = FFMAX(2, frame->width & ~1);
    encoder->height = writer->picture->height = FFMAX(2, frame->height & ~1);
    encoder->pix_fmt = writer->picture->format = AV_PIX_FMT_YUV420P;
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->colorspace = SPACES[is_yuv(frame) ? frame->matrix : MX_MATRIX_BT601];
    encoder->time_base = (AVRational){1, 1000 * TICKS_PER_MS};
    encoder->framerate = av_d2q(writer->settings.fps, 1000 * TICKS_PER_MS);
    encoder->gop_size = KEY_FRAME_INTERVAL;
    encoder->max_b_frames = 0;
    encoder->thread_count = 1; /* the bytes would depend on their number */
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
    set_quality(encoder, writer->settings.quantiser);
    int result = avcodec_open2(encoder, codec, NULL);
    return result < 0 ? result : av_frame_get_buffer(writer->picture, 0);
}

static int start(mx_video_writer *writer, const mx_frame *frame) {
    writer->start_ms = frame->ms;
    writer->duration = llround(1000 * TICKS_PER_MS / writer->settings.fps);
    writer->last_pts = -writer->duration;
    int result = open_encoder(writer, frame);
    if (result < 0) return result;
    AVStream *stream = avformat_new_stream(writer->container, NULL);
    if (!stream) return AVERROR(ENOMEM);
    stream->time_base = writer->encoder->time_base;
    result = avcodec_parameters_from_context(stream->codecpar, writer->encoder);
    return result < 0 ? result : avformat_write_header(writer->container, NULL);
}

/* To the picture's size and limited range. */
static struct SwsContext *open_scaler(const scaler_input *from, const AVFrame *picture) {
    struct SwsContext *scaler = sws_alloc_context();
    if (!scaler) return NULL;
    av_opt_set_int(scaler, "srcw", from->width, 0);
    av_opt_set_int(scaler, "srch", from->height, 0);
    av_opt_set_int(scaler, "src_format", from->format, 0);
    av_opt_set_int(scaler, "src_range", from->full_range, 0);
    av_opt_set_int(scaler, "dstw", picture->width, 0);
    av_opt_set_int(scaler, "dsth", picture->height, 0);
    av_opt_set_int(scaler, "dst_format", picture->format, 0);
    av_opt_set_int(scaler, "sws_flags", SWS_BILINEAR | SWS_ACCURATE_RND | SWS_BITEXACT, 0);
    if (sws_init_context(scaler, NULL, NULL) < 0) {
        sws_freeContext(scaler);
        return NULL;
    }
    /* Unless it is told again, swscale takes all grey for full range. */
    const int *bt601 = sws_getCoefficients(SWS_CS_ITU601);
    sws_setColorspaceDetails(scaler, bt601, from->full_range, bt601, 0, 0, 1 << 16, 1 << 16);
    return scaler;
}

static int convert(mx_video_writer *writer, const mx_frame *frame) {
    static const enum AVPixelFormat FORMATS[] = {[MX_PIXELS_I420] = AV_PIX_FMT_YUV420P,
                                                 [MX_PIXELS_NV12] = AV_PIX_FMT_NV12,
                                                 [MX_PIXELS_GREY] = AV_PIX_FMT_GRAY8,
                                                 [MX_PIXELS_RGBA] = AV_PIX_FMT_RGBA};
    AVFrame *picture = writer->picture;
    int width = FFMAX(1, frame->width & ~1), height = FFMAX(1, frame->height & ~1);
    enum AVPixelFormat format = FORMATS[frame->format];
    bool full_range = !frame->limited_range && frame->format != MX_PIXELS_RGBA;
    if (!writer->scaler || width != writer->taken.width || height != writer->taken.height ||
        format != writer->taken.format || full_range != writer->taken.full_range) {
        writer->taken = (scaler_input){width, height, format, full_range};
        sws_freeContext(writer->scaler);
        writer->scaler = open_scaler(&writer->taken, picture);
    }
    if (!writer->scaler || av_frame_make_writable(picture) < 0) return AVERROR(ENOMEM);
    const uint8_t *const planes[4] = {frame->planes[0], frame->planes[1], frame->planes[2]};
    const int strides[4] = {frame->strides[0], frame->strides[1], frame->strides[2]};
    return sws_scale(writer->scaler, planes, strides, 0, height, picture->data, picture->linesize);
}

/* NULL drains the encoder. */
static int encode(mx_video_writer *writer, const AVFrame *picture) {
    AVPacket *packet = writer->packet;
    int result = avcodec_send_frame(writer->encoder, picture);
    while (result >= 0 && (result = avcodec_receive_packet(writer->encoder, packet)) >= 0) {
        packet->duration = writer->duration;
        av_packet_rescale_ts(packet, writer->encoder->time_base,
                             writer->container->streams[0]->time_base);
        result = av_interleaved_write_frame(writer->container, packet);
    }
    return result == AVERROR(EAGAIN) || result == AVERROR_EOF ? 0 : result;
}

bool mx_video_writer_push(mx_video_writer *writer, const mx_frame *frame, mx_error *error) {
    if (!mx_frame_check(frame, error)) return false;
    if (!writer->encoder && !check(writer, start(writer, frame), error)) return false;
    if (!check(writer, convert(writer, frame), error)) return false;
    int64_t pts =
        FFMAX(llround((frame->ms - writer->start_ms) * TICKS_PER_MS), writer->last_pts + 1);
    writer->duration = pts - writer->last_pts;
    writer->picture->pts = writer->last_pts = pts;
    return check(writer, encode(writer, writer->picture), error);
}

bool mx_video_writer_finish(mx_video_writer *writer, mx_error *error) {
    if (!writer->encoder)
        return mx_fail(error, MX_ERROR_INPUT, "%s: there are no frames to write",
                       writer->output.path);
    return check(writer, encode(writer, NULL), error) &&
           check(writer, av_write_trailer(writer->container), error) &&
           check(writer, avio_closep(&writer->container->pb), error) &&
           mx_output_commit(&writer->output, error);
}

void mx_video_writer_close(mx_video_writer *writer) {
    if (!writer) return;
    if (writer->container) avio_closep(&writer->container->pb);
    avformat_free_context(writer->container);
    avcodec_free_context(&writer->encoder);
    sws_freeContext(writer->scaler);
    av_frame_free(&writer->picture);
    av_packet_free(&writer->packet);
    mx_output_discard(&writer->output);
    mx_free(writer);
}
