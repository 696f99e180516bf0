/* The latest samples of one face. They are numbered from 0 as they come. */
#ifndef MX_MOTION_TRACE_H
#define MX_MOTION_TRACE_H

#include "motion/stabilizer.h"

enum { MX_TRACE_LENGTH = 128 };

typedef struct {
    mx_sample samples[MX_TRACE_LENGTH];
    int64_t count;
} mx_trace;

static inline void mx_trace_add(mx_trace *trace, const mx_sample *sample) {
    trace->samples[trace->count++ % MX_TRACE_LENGTH] = *sample;
}
static inline const mx_sample *mx_trace_at(const mx_trace *trace, int64_t number) {
    return &trace->samples[number % MX_TRACE_LENGTH];
}
static inline double mx_trace_ms(const mx_trace *trace, int64_t number) {
    return mx_trace_at(trace, number)->moment.ms;
}
static inline int64_t mx_trace_oldest(const mx_trace *trace) {
    return trace->count > MX_TRACE_LENGTH ? trace->count - MX_TRACE_LENGTH : 0;
}

/* Whether enough later samples have come for `mx_trace_smooth` to give its final value. */
bool mx_trace_is_settled(const mx_trace *trace, int64_t number);
/* The sample with its shifts and turn low-passed over time, alike at any frame rate. */
mx_sample mx_trace_smooth(const mx_trace *trace, int64_t number);

/* How the face changed from one sample to another. */
typedef struct {
    mx_shifts shifts;
    float size_px;
    /* The size less what a turn of the head or a blink would cause by itself; it may be negative.
     */
    float strength_px;
} mx_change;

mx_change mx_change_between(const mx_sample *from, const mx_sample *to);
/* How much of `change` the face shows at `sample`, where `from` is 0 and all of it is 1. */
float mx_change_share(const mx_change *change, const mx_sample *from, const mx_sample *sample);

/* Noise and slow drift reach this strength at times, so a change under it needs other proof. */
#define MX_FAINT_PX 0.8F

/* The least strength that counts as a movement, at a sensitivity from 0 to 1. */
float mx_least_strength_px(float sensitivity);

#endif
