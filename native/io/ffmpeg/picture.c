#include "io/ffmpeg/picture.h"

#include "io/video_rules.h"

#include <libavcodec/version.h>
#include <libavutil/pixdesc.h>

enum { MATRIX_BYTES = 9 * sizeof(int32_t) };

static const int32_t *find_display_matrix(const AVStream *stream, const AVFrame *picture) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    const AVPacketSideData *tag =
        av_packet_side_data_get(stream->codecpar->coded_side_data,
                                stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    if (tag && tag->size >= MATRIX_BYTES) return (const int32_t *)tag->data;
#else
    size_t size = 0;
    const uint8_t *tag = av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
    if (tag && size >= MATRIX_BYTES) return (const int32_t *)tag;
#endif
    const AVFrameSideData *own = av_frame_get_side_data(picture, AV_FRAME_DATA_DISPLAYMATRIX);
    return own && own->size >= MATRIX_BYTES ? (const int32_t *)own->data : NULL;
}

void mx_picture_note_size(mx_picture_converter *converter, AVStream *stream, AVFrame *picture) {
    AVRational aspect = av_guess_sample_aspect_ratio(NULL, stream, picture);
    float pixel_aspect = aspect.num > 0 ? (float)av_q2d(aspect) : 1;
    float shape = pixel_aspect * (float)picture->width / (float)picture->height;
    if (converter->width == 0 ||
        !mx_is_same_shape(
            converter->pixel_aspect * (float)converter->width / (float)converter->height, shape)) {
        converter->width = picture->width;
        converter->height = picture->height;
        converter->pixel_aspect = pixel_aspect;
    }
}

/* JPEG's formats are ordinary ones in full range. The core takes either range, so swscale is not
 * told of it. */
static enum AVPixelFormat without_range(enum AVPixelFormat format) {
    switch (format) {
    case AV_PIX_FMT_YUVJ411P:
        return AV_PIX_FMT_YUV411P;
    case AV_PIX_FMT_YUVJ420P:
        return AV_PIX_FMT_YUV420P;
    case AV_PIX_FMT_YUVJ422P:
        return AV_PIX_FMT_YUV422P;
    case AV_PIX_FMT_YUVJ440P:
        return AV_PIX_FMT_YUV440P;
    case AV_PIX_FMT_YUVJ444P:
        return AV_PIX_FMT_YUV444P;
    default:
        return format;
    }
}

/* Describes the frame's colours, and returns FFmpeg's name for its format. */
static enum AVPixelFormat choose_format(const AVFrame *picture, mx_frame *frame) {
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(picture->format);
    if (layout->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) {
        frame->format = MX_PIXELS_RGBA;
        return AV_PIX_FMT_RGBA;
    }
    if (layout->nb_components < 3) {
        frame->format = MX_PIXELS_GREY;
        frame->limited_range = picture->color_range == AVCOL_RANGE_MPEG;
        return AV_PIX_FMT_GRAY8;
    }
    frame->limited_range = picture->color_range != AVCOL_RANGE_JPEG &&
                           without_range(picture->format) == picture->format;
    if (picture->colorspace == AVCOL_SPC_BT709) frame->matrix = MX_MATRIX_BT709;
    if (picture->colorspace == AVCOL_SPC_BT2020_NCL || picture->colorspace == AVCOL_SPC_BT2020_CL)
        frame->matrix = MX_MATRIX_BT2020;
    frame->format = picture->format == AV_PIX_FMT_NV12 ? MX_PIXELS_NV12 : MX_PIXELS_I420;
    return frame->format == MX_PIXELS_NV12 ? AV_PIX_FMT_NV12 : AV_PIX_FMT_YUV420P;
}

static const AVFrame *convert(mx_picture_converter *converter, const AVFrame *picture,
                              enum AVPixelFormat format) {
    AVFrame *to = converter->converted;
    if (!to || to->width != converter->width || to->height != converter->height ||
        to->format != format) {
        av_frame_free(&converter->converted);
        to = converter->converted = av_frame_alloc();
        if (!to) return NULL;
        to->width = converter->width;
        to->height = converter->height;
        to->format = format;
        if (av_frame_get_buffer(to, 0) < 0) {
            av_frame_free(&converter->converted);
            return NULL;
        }
    }
    converter->scaler = sws_getCachedContext(converter->scaler, picture->width, picture->height,
                                             without_range(picture->format), to->width, to->height,
                                             format, SWS_BILINEAR, NULL, NULL, NULL);
    if (!converter->scaler) return NULL;
    int rows = sws_scale(converter->scaler, (const uint8_t *const *)picture->data,
                         picture->linesize, 0, picture->height, to->data, to->linesize);
    return rows > 0 ? to : NULL;
}

bool mx_picture_to_frame(mx_picture_converter *converter, AVStream *stream, AVFrame *picture,
                         mx_frame *frame, mx_error *error) {
    *frame = (mx_frame){.width = converter->width,
                        .height = converter->height,
                        .pixel_aspect = converter->pixel_aspect};
    const int32_t *matrix = find_display_matrix(stream, picture);
    if (matrix) mx_orient_frame(matrix[0], matrix[1], matrix[3], matrix[4], frame);
    enum AVPixelFormat format = choose_format(picture, frame);
    bool usable = without_range(picture->format) == format && picture->width == frame->width &&
                  picture->height == frame->height && picture->linesize[0] > 0;
    const AVFrame *pixels = usable ? picture : convert(converter, picture, format);
    if (!pixels)
        return mx_fail(error, MX_ERROR_INPUT,
                       "its pixels (%s) could not be converted; export it as H.264",
                       av_get_pix_fmt_name(picture->format));
    for (int plane = 0; plane < 3; plane++) {
        frame->planes[plane] = pixels->data[plane];
        frame->strides[plane] = pixels->linesize[plane];
    }
    return true;
}

void mx_picture_converter_free(mx_picture_converter *converter) {
    sws_freeContext(converter->scaler);
    av_frame_free(&converter->converted);
}
