/* What a network wants for an input: the shape that it declares, and NAME.json beside its file. */
#ifndef MX_BACKBONES_DESCRIPTION_H
#define MX_BACKBONES_DESCRIPTION_H

#include "backbones/onnx.h"

/* For a backbone that has its name and hash. Fills in the size, the layout, the order of channels
 * and the normalisation. What neither source says is as most ImageNet networks have it. */
bool mx_backbone_describe(const char *onnx_path, mx_onnx_shape declared, mx_backbone *backbone,
                          mx_error *error);

#endif
