/* Which lessons one network gets in each step, at what rate, and when it has had enough. It is the
 * same on every device. */
#ifndef MX_TRAIN_SYLLABUS_H
#define MX_TRAIN_SYLLABUS_H

#include "train/checkpoint.h"
#include "train/stages.h"

typedef struct {
    const mx_stage *stage;
    const mx_outputs *outputs;
    int epochs, batches; /* the second in each of the first */
    mx_checkpoint reached;
    int *order, shuffles; /* of the examples */
    mx_lesson *lessons;   /* of the last step */
} mx_syllabus;

/* Close it even if this fails. */
bool mx_syllabus_open(const mx_stage *stage, const mx_outputs *outputs, mx_syllabus *syllabus,
                      mx_error *error);
void mx_syllabus_close(mx_syllabus *syllabus);
mx_training_course mx_syllabus_course(const mx_syllabus *syllabus);

static inline bool mx_syllabus_is_finished(const mx_syllabus *syllabus) {
    return syllabus->reached.rests || syllabus->reached.epochs_done >= syllabus->epochs;
}
/* A step of the epoch after those reached. Its lessons last until the next call. */
mx_step mx_syllabus_step(mx_syllabus *syllabus, int batch);
/* Takes the sum of the losses of that epoch's lessons. */
bool mx_syllabus_end_epoch(mx_syllabus *syllabus, double loss, mx_error *error);

#endif
