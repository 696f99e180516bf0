#include "model/backbone.h"

#include "base/text.h"
#include "model/table_file.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* With these, every input is a finite number. */
static const float LARGEST_LEVELS = 1e6F, LEAST_DEVIATION = 1e-3F;

static const char *const LAYOUTS[2] = {"nchw", "nhwc"}, *const CHANNELS[2] = {"rgb", "bgr"};

int mx_backbones_feature_count(const mx_backbones *backbones) {
    int count = 0;
    for (int i = 0; i < backbones->count; i++) count += backbones->items[i].feature_count;
    return count;
}

bool mx_backbone_check_name(const char *name, mx_error *error) {
    static const char ALLOWED[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    const size_t length = strlen(name), longest = sizeof(mx_backbone){0}.name - 1;
    if (length > 0 && length <= longest && name[0] != '.' && strspn(name, ALLOWED) == length)
        return true;
    return mx_fail(error, MX_ERROR_INPUT,
                   "expected a backbone's name to be 1 to %zu letters, digits and \"._-\", with no "
                   "dot first, but got \"%s\"",
                   longest, name);
}

static bool check_numbers(const mx_backbone *backbone, mx_error *error) {
    if (backbone->width < 1 || backbone->width > MX_MAX_BACKBONE_SIDE || backbone->height < 1 ||
        backbone->height > MX_MAX_BACKBONE_SIDE)
        return mx_fail(error, MX_ERROR_LIMIT, "expected an input of up to %d x %d, got %d x %d",
                       MX_MAX_BACKBONE_SIDE, MX_MAX_BACKBONE_SIDE, backbone->width,
                       backbone->height);
    if (backbone->feature_count < 1 || backbone->feature_count > MX_MAX_BACKBONE_FEATURES)
        return mx_fail(error, MX_ERROR_LIMIT, "expected 1 to %d outputs, got %d",
                       MX_MAX_BACKBONE_FEATURES, backbone->feature_count);
    for (int c = 0; c < 3; c++)
        if (!(fabsf(backbone->mean[c]) <= LARGEST_LEVELS &&
              backbone->deviation[c] >= LEAST_DEVIATION &&
              backbone->deviation[c] <= LARGEST_LEVELS))
            return mx_fail(error, MX_ERROR_INPUT,
                           "expected a mean and a positive deviation, got %g and %g",
                           backbone->mean[c], backbone->deviation[c]);
    if (strspn(backbone->sha256, "0123456789abcdef") != sizeof backbone->sha256 - 1)
        return mx_fail(error, MX_ERROR_INPUT, "expected a SHA-256 of 64 hexadecimal digits");
    return true;
}

bool mx_backbone_check(const mx_backbone *backbone, mx_error *error) {
    return mx_backbone_check_name(backbone->name, error) &&
           (check_numbers(backbone, error) || mx_fail_in(error, "backbone %s", backbone->name));
}

bool mx_backbone_check_features(const mx_backbone *backbone, const float *features, size_t count,
                                mx_error *error) {
    if (count != (size_t)backbone->feature_count)
        return mx_fail(error, MX_ERROR_INPUT, "expected %d features from backbone %s, got %zu",
                       backbone->feature_count, backbone->name, count);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(features[i]))
            return mx_fail(error, MX_ERROR_INPUT,
                           "expected finite features from backbone %s, but number %zu is not",
                           backbone->name, i);
    return true;
}

bool mx_backbones_check(const mx_backbones *backbones, mx_error *error) {
    if (backbones->count < 1 || backbones->count > MX_MAX_BACKBONES)
        return mx_fail(error, MX_ERROR_LIMIT, "expected 1 to %d backbones, got %d",
                       MX_MAX_BACKBONES, backbones->count);
    for (int i = 0; i < backbones->count; i++) {
        const mx_backbone *each = &backbones->items[i];
        if (!mx_backbone_check(each, error)) return false;
        for (int before = 0; before < i; before++)
            if (strcmp(each->name, backbones->items[before].name) == 0)
                return mx_fail(error, MX_ERROR_INPUT,
                               "expected backbones of different names, got %s twice", each->name);
    }
    return true;
}

static mx_key key_of(int index, const char *part) {
    return MX_TEXT_OF(mx_key, "backbones.%d.%s", index, part);
}

void mx_backbones_write(mx_gguf_writer *file, const mx_backbones *backbones) {
    mx_gguf_put_int(file, "backbones.count", backbones->count);
    for (int i = 0; i < backbones->count; i++) {
        const mx_backbone *each = &backbones->items[i];
        mx_gguf_put_string(file, key_of(i, "name").text, each->name);
        mx_gguf_put_string(file, key_of(i, "sha256").text, each->sha256);
        mx_gguf_put_int(file, key_of(i, "width").text, each->width);
        mx_gguf_put_int(file, key_of(i, "height").text, each->height);
        mx_gguf_put_string(file, key_of(i, "layout").text, LAYOUTS[each->channels_last]);
        mx_gguf_put_string(file, key_of(i, "channels").text, CHANNELS[each->blue_first]);
        mx_gguf_put_floats(file, key_of(i, "mean").text, each->mean, 3);
        mx_gguf_put_floats(file, key_of(i, "deviation").text, each->deviation, 3);
        mx_gguf_put_int(file, key_of(i, "features").text, each->feature_count);
    }
}

static bool get_choice(const mx_gguf *file, mx_key name, const char *const choices[2], bool *second,
                       mx_error *error) {
    mx_key word;
    if (!mx_gguf_get_string(file, name.text, word.text, sizeof word.text, error)) return false;
    *second = strcmp(word.text, choices[1]) == 0;
    return *second || strcmp(word.text, choices[0]) == 0 ||
           mx_fail(error, MX_ERROR_INPUT, "expected %s to be %s or %s, got %s", name.text,
                   choices[0], choices[1], word.text);
}

static bool get_levels(const mx_gguf *file, mx_key name, float levels[3], mx_error *error) {
    int count;
    return mx_gguf_get_floats(file, name.text, levels, 3, &count, error) &&
           (count == 3 || mx_fail(error, MX_ERROR_INPUT, "expected %s to hold 3 numbers, got %d",
                                  name.text, count));
}

static bool get_backbone(const mx_gguf *file, int i, mx_backbone *each, mx_error *error) {
    return mx_gguf_get_string(file, key_of(i, "name").text, each->name, sizeof each->name, error) &&
           mx_gguf_get_string(file, key_of(i, "sha256").text, each->sha256, sizeof each->sha256,
                              error) &&
           mx_gguf_get_int(file, key_of(i, "width").text, 1, INT_MAX, &each->width, error) &&
           mx_gguf_get_int(file, key_of(i, "height").text, 1, INT_MAX, &each->height, error) &&
           get_choice(file, key_of(i, "layout"), LAYOUTS, &each->channels_last, error) &&
           get_choice(file, key_of(i, "channels"), CHANNELS, &each->blue_first, error) &&
           get_levels(file, key_of(i, "mean"), each->mean, error) &&
           get_levels(file, key_of(i, "deviation"), each->deviation, error) &&
           mx_gguf_get_int(file, key_of(i, "features").text, 1, INT_MAX, &each->feature_count,
                           error);
}

bool mx_backbones_read(const mx_gguf *file, mx_backbones *backbones, mx_error *error) {
    *backbones = (mx_backbones){0};
    if (!mx_gguf_get_int(file, "backbones.count", 1, MX_MAX_BACKBONES, &backbones->count, error))
        return false;
    for (int i = 0; i < backbones->count; i++)
        if (!get_backbone(file, i, &backbones->items[i], error)) return false;
    return mx_backbones_check(backbones, error);
}
