/* Backbones whose files have been found, hashed and loaded (docs/backbones.md). */
#ifndef MX_BACKBONES_SET_H
#define MX_BACKBONES_SET_H

#include "model/backbone.h"

/* Any number of threads may use one at once. */
typedef struct mx_backbone_set mx_backbone_set;

typedef struct {
    /* The text of --backbones, or NULL: names, ONNX files and folders, with commas between them. A
     * name is looked for in the default folder. */
    const char *list;
    bool on_cuda;           /* if ONNX Runtime was built for it */
    const char *model_path; /* NULL, or a file beside which a model's backbones may be */
} mx_backbone_choice;

/* False in a build without ONNX Runtime, where opening a set fails. */
bool mx_can_run_backbones(void);

/* For training: all that the list names. Without one, those of the paper's five that are in the
 * default folder. */
bool mx_backbone_set_choose(mx_backbone_choice choice, mx_backbone_set **set, mx_error *error);
/* For a model: the files that it was trained with, from the list, or else from beside the model or
 * the default folder. Refuses any other file. Where `wanted` is empty it loads nothing, and gives
 * NULL. */
bool mx_backbone_set_find(const mx_backbones *wanted, mx_backbone_choice choice,
                          mx_backbone_set **set, mx_error *error);
void mx_backbone_set_close(mx_backbone_set *set);

const mx_backbones *mx_backbone_set_records(const mx_backbone_set *set);
/* Runs one backbone, on the calling thread, on what mx_backbone_input made for it. */
bool mx_backbone_set_run(const mx_backbone_set *set, int index, const float *input, float *features,
                         mx_error *error);

#endif
