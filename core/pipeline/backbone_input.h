/* What a backbone is shown of an observation: the colour image of its flow. */
#ifndef MX_PIPELINE_BACKBONE_INPUT_H
#define MX_PIPELINE_BACKBONE_INPUT_H

#include "model/backbone.h"
#include "pipeline/observation.h"

typedef struct {
    float levels[3][MX_CROP_PIXELS]; /* red, green, blue; from 0 to 255 */
} mx_backbone_image;

void mx_backbone_paint(const mx_observation *observation, mx_simd simd, mx_backbone_image *image);

static inline size_t mx_backbone_input_floats(const mx_backbone *backbone) {
    return (size_t)backbone->width * (size_t)backbone->height * 3;
}

/* In floats. */
size_t mx_largest_backbone_input(const mx_backbones *backbones);

/* Turns the image clockwise by `quarter_turns`, from 0 to 3, resizes it bilinearly, and gives it
 * the backbone's layout, order of channels and normalisation. */
void mx_backbone_input(const mx_backbone *backbone, const mx_backbone_image *image,
                       int quarter_turns, mx_simd simd, float *input);

#endif
