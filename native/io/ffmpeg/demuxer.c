#include "io/ffmpeg/demuxer.h"

#include "image/frame.h"
#include "io/ending.h"
#include "io/ffmpeg/log.h"
#include "io/video_rules.h"
#include "system/file.h"

#include <string.h>

enum { BUFFER_BYTES = 1 << 16, MAX_STREAMS = 256 };

static int read_bytes(void *file, uint8_t *to, int wanted) {
    size_t count = fread(to, 1, (size_t)wanted, file);
    if (count > 0) return (int)count;
    return ferror(file) ? AVERROR(EIO) : AVERROR_EOF;
}

/* FFmpeg asks only for the size, or for a place counted from the start. */
static int64_t seek_bytes(void *file, int64_t offset, int origin) {
    if (origin & AVSEEK_SIZE) return mx_file_size(file);
    return (origin & ~AVSEEK_FORCE) == SEEK_SET && mx_file_seek(file, offset, SEEK_SET)
               ? offset
               : AVERROR(EINVAL);
}

static bool recognise(mx_demuxer *demuxer, const AVInputFormat **format, mx_error *error) {
    if (av_probe_input_buffer2(demuxer->bytes, format, "", NULL, 0, 0) < 0)
        return mx_fail(
            error, MX_ERROR_INPUT,
            "expected a video, such as MP4, MOV, WebM or AVI, but this is another kind of file");
    return mx_check_container((*format)->name, error);
}

static bool open_container(mx_demuxer *demuxer, mx_error *error) {
    bool seekable = mx_file_size(demuxer->file) >= 0;
    uint8_t *buffer = av_malloc(BUFFER_BYTES);
    if (buffer)
        demuxer->bytes = avio_alloc_context(buffer, BUFFER_BYTES, 0, demuxer->file, read_bytes,
                                            NULL, seekable ? seek_bytes : NULL);
    if (!demuxer->bytes) av_free(buffer);
    demuxer->container = avformat_alloc_context();
    if (demuxer->container) demuxer->container->protocol_whitelist = av_strdup("none");
    if (!demuxer->bytes || !demuxer->container || !demuxer->container->protocol_whitelist)
        return mx_fail(error, MX_ERROR_MEMORY, "out of memory while opening the video");

    const AVInputFormat *format = NULL;
    if (!recognise(demuxer, &format, error)) return false;
    demuxer->container->pb = demuxer->bytes;
    demuxer->container->max_streams = MAX_STREAMS;
    if (avformat_open_input(&demuxer->container, "", format, NULL) < 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "the video is cut off or damaged: its header or index cannot be read; copy "
                       "or export it again");
    demuxer->container->opaque = &demuxer->damaged;
    return true;
}

/* Learning about the streams decodes a few frames, so the limit on their size holds here too. */
static bool study_streams(AVFormatContext *container, mx_error *error) {
    AVDictionary *options[MAX_STREAMS] = {0};
    unsigned count = container->nb_streams;
    for (unsigned index = 0; index < count; index++) {
        const AVCodecParameters *claimed = container->streams[index]->codecpar;
        if (claimed->width > 0 && claimed->height > 0 &&
            !mx_frame_check_size(claimed->width, claimed->height, error))
            return false;
    }
    for (unsigned index = 0; index < count; index++)
        av_dict_set_int(&options[index], "max_pixels", MX_MAX_DECODED_PIXELS, 0);
    int result = avformat_find_stream_info(container, options);
    for (unsigned index = 0; index < count; index++) av_dict_free(&options[index]);
    return result >= 0 || mx_fail(error, MX_ERROR_INPUT, "the video is cut off or damaged: %s",
                                  av_err2str(result));
}

static mx_stream_kind kind_of(const AVStream *stream) {
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) return MX_STREAM_AUDIO;
    bool is_video = stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
                    !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
    return is_video ? MX_STREAM_VIDEO : MX_STREAM_OTHER;
}

static bool choose_stream(mx_demuxer *demuxer, mx_error *error) {
    mx_stream_choice choice = {0};
    for (unsigned index = 0; index < demuxer->container->nb_streams; index++) {
        AVStream *stream = demuxer->container->streams[index];
        const AVCodecParameters *parameters = stream->codecpar;
        mx_stream_facts facts = {kind_of(stream), parameters->width, parameters->height,
                                 stream->nb_frames, avcodec_get_name(parameters->codec_id)};
        stream->discard = AVDISCARD_ALL;
        if (mx_offer_stream(&choice, &facts)) demuxer->video = stream;
    }
    if (!mx_check_stream_choice(&choice, error)) return false;
    demuxer->video->discard = AVDISCARD_DEFAULT;
    return true;
}

static bool read_at(void *file, int64_t at, uint8_t *bytes, int count) {
    return mx_file_seek(file, at, SEEK_SET) &&
           fread(bytes, 1, (size_t)count, file) == (size_t)count;
}

static bool check_ending(FILE *file, mx_error *error) {
    const mx_video_bytes bytes = {mx_file_size(file), read_at, file, false};
    if (bytes.size < 0) return true;
    return mx_check_ending(&bytes, error) && (mx_file_seek(file, 0, SEEK_SET) ||
                                              mx_fail(error, MX_ERROR_SYSTEM, "it cannot be read"));
}

bool mx_demuxer_open(FILE *file, mx_demuxer *demuxer, mx_error *error) {
    mx_ffmpeg_take_log();
    demuxer->file = file;
    return check_ending(file, error) && open_container(demuxer, error) &&
           study_streams(demuxer->container, error) && choose_stream(demuxer, error);
}

void mx_demuxer_close(mx_demuxer *demuxer) {
    avformat_close_input(&demuxer->container);
    if (demuxer->bytes) av_freep(&demuxer->bytes->buffer);
    avio_context_free(&demuxer->bytes);
}

/* Transport streams that were joined end to end have a packet so marked, with nothing lost; real
 * loss shows in the decoder. */
static bool is_damaged(const mx_demuxer *demuxer, const AVPacket *packet) {
    return packet->flags & AV_PKT_FLAG_CORRUPT &&
           strcmp(demuxer->container->iformat->name, "mpegts") != 0;
}

bool mx_demuxer_read(mx_demuxer *demuxer, AVPacket *packet, bool *ended, mx_error *error) {
    int result;
    do {
        av_packet_unref(packet);
        result = av_read_frame(demuxer->container, packet);
    } while (result >= 0 && (packet->stream_index != demuxer->video->index || packet->size == 0));
    *ended = result == AVERROR_EOF;
    bool whole = *ended ? !demuxer->damaged : result >= 0 && !is_damaged(demuxer, packet);
    if (!whole)
        return mx_fail(
            error, MX_ERROR_INPUT,
            "the video is cut off or damaged, with %lld frames read; copy or export it again",
            (long long)demuxer->packets);
    demuxer->packets++;
    return true;
}
