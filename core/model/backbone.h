/* The records of a model's backbones, and their place in a GGUF file. */
#ifndef MX_MODEL_BACKBONE_H
#define MX_MODEL_BACKBONE_H

#include "model/gguf_writer.h"

/* Their features are joined in this order. */
typedef struct {
    int count;
    mx_backbone items[MX_MAX_BACKBONES];
} mx_backbones;

int mx_backbones_feature_count(const mx_backbones *backbones);

/* A name becomes a file's name and part of a URL, so it is held to letters, digits and "._-". */
bool mx_backbone_check_name(const char *name, mx_error *error);
bool mx_backbone_check(const mx_backbone *backbone, mx_error *error);
/* Refuses an output of another length, or with a number that is not finite. */
bool mx_backbone_check_features(const mx_backbone *backbone, const float *features, size_t count,
                                mx_error *error);
/* Also refuses an empty list, and two of one name. */
bool mx_backbones_check(const mx_backbones *backbones, mx_error *error);

/* Under keys that start with "backbones.". Reading checks them. */
void mx_backbones_write(mx_gguf_writer *file, const mx_backbones *backbones);
bool mx_backbones_read(const mx_gguf *file, mx_backbones *backbones, mx_error *error);

#endif
