#include "backbones/description.h"

#include "base/memory.h"

#include <jansson.h>
#include <string.h>

enum { LARGEST_BYTES = 1 << 16 };

typedef struct {
    int width, height;
    const char *channels;
    double mean[3], deviation[3];
    double white; /* the value of a full level, before the mean is taken off */
} description;

static const description IMAGENET = {224, 224, "rgb", {0.485, 0.456, 0.406}, {0.229, 0.224, 0.225},
                                     1};

static bool unpack(json_t *json, description *said, mx_backbone *backbone, mx_error *error) {
    double *mean = said->mean, *deviation = said->deviation;
    const char *source, *sha256 = backbone->sha256;
    json_error_t problem;
    if (json_unpack_ex(json, &problem, JSON_STRICT,
                       "{s?i, s?i, s?s, s?[FFF], s?[FFF], s?F, s?s, s?s}", "width", &said->width,
                       "height", &said->height, "channels", &said->channels, "mean", &mean[0],
                       &mean[1], &mean[2], "std", &deviation[0], &deviation[1], &deviation[2],
                       "white", &said->white, "source", &source, "sha256", &sha256) != 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected some of width, height, channels, mean, std, white, source and "
                       "sha256, but: %s",
                       problem.text);
    if (strcmp(sha256, backbone->sha256) != 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected %s.onnx to have the SHA-256 given here, got %s; delete both "
                       "files, and get them again",
                       backbone->name, backbone->sha256);
    backbone->blue_first = strcmp(said->channels, "bgr") == 0;
    if (!backbone->blue_first && strcmp(said->channels, "rgb") != 0)
        return mx_fail(error, MX_ERROR_INPUT, "expected channels to be rgb or bgr, got %s",
                       said->channels);
    return said->white > 0 ||
           mx_fail(error, MX_ERROR_INPUT, "expected white to be above 0, got %g", said->white);
}

static bool read_description(const char *path, description *said, mx_backbone *backbone,
                             mx_error *error) {
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    mx_bytes file;
    if (!mx_file_read(path, LARGEST_BYTES, &file, error)) return false;
    const char *text = (const char *)file.data;
    const size_t skipped = strstr(text, BYTE_ORDER_MARK) == text ? strlen(BYTE_ORDER_MARK) : 0;
    json_error_t problem;
    json_t *json =
        json_loadb(text + skipped, file.size - skipped, JSON_REJECT_DUPLICATES, &problem);
    bool ok = json ? unpack(json, said, backbone, error)
                   : mx_fail(error, MX_ERROR_INPUT, "expected JSON in UTF-8, but on line %d: %s",
                             problem.line, problem.text);
    json_decref(json);
    mx_free(file.data);
    return ok || mx_fail_in(error, "%s", path);
}

static int side_of(int64_t declared, int otherwise) {
    if (declared <= 0) return otherwise;
    return declared < INT32_MAX ? (int)declared : INT32_MAX;
}

static bool take_shape(mx_onnx_shape declared, const description *said, mx_backbone *backbone,
                       mx_error *error) {
    const int64_t *sizes = declared.sizes;
    backbone->channels_last = sizes[1] != 3 && sizes[3] == 3;
    if (sizes[0] > 1 || (sizes[1] > 0 && sizes[1] != 3 && !backbone->channels_last))
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected an input of one image in three colours, got %lld x %lld x %lld x "
                       "%lld",
                       (long long)sizes[0], (long long)sizes[1], (long long)sizes[2],
                       (long long)sizes[3]);
    const int64_t *sides = sizes + (backbone->channels_last ? 1 : 2);
    backbone->height = side_of(sides[0], said->height);
    backbone->width = side_of(sides[1], said->width);
    return true;
}

bool mx_backbone_describe(const char *onnx_path, mx_onnx_shape declared, mx_backbone *backbone,
                          mx_error *error) {
    char path[MX_MAX_PATH];
    description said = IMAGENET;
    const int stem = (int)(strrchr(onnx_path, '.') - onnx_path);
    if (!mx_path_format(path, error, "%.*s.json", stem, onnx_path) ||
        (mx_file_exists(path) && !read_description(path, &said, backbone, error)))
        return false;
    for (int c = 0; c < 3; c++) {
        backbone->mean[c] = (float)(said.mean[c] * 255 / said.white);
        backbone->deviation[c] = (float)(said.deviation[c] * 255 / said.white);
    }
    return take_shape(declared, &said, backbone, error) || mx_fail_in(error, "%s", onnx_path);
}
