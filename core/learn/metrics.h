/* The field's measures of a classifier. Add every prediction, of all folds, then ask. */
#ifndef MX_LEARN_METRICS_H
#define MX_LEARN_METRICS_H

#include "microexpr.h"

enum { MX_CONFIDENCE_BINS = 10 };

/* From this probability on, an action unit is said to be there. */
#define MX_UNIT_THRESHOLD 0.5F

/* Counts of one yes-or-no question: an action unit, or one class against the others. */
typedef struct {
    int hits, false_alarms, misses, rejections;
} mx_detections;

void mx_detections_add(mx_detections *detections, bool present, bool detected);
static inline int mx_positives(mx_detections detections) {
    return detections.hits + detections.misses;
}
/* Each is 0 where its denominator is. */
double mx_precision(mx_detections detections);
double mx_recall(mx_detections detections);
double mx_specificity(mx_detections detections);
double mx_f1(mx_detections detections);

/* Start with all zeros but `class_count`. */
typedef struct {
    int class_count, count;
    int confusion[MX_MAX_CLASSES][MX_MAX_CLASSES]; /* [true][predicted] */
    double overconfidence[MX_CONFIDENCE_BINS];     /* sums of confidence, less the number right */
} mx_tally;

void mx_tally_add(mx_tally *tally, int truth, const float *probabilities);
mx_detections mx_tally_class(const mx_tally *tally, int label);
double mx_accuracy(const mx_tally *tally);
/* Mean F1 of the classes that occur or were predicted. */
double mx_uf1(const mx_tally *tally);
/* Mean recall of the classes that occur. */
double mx_uar(const mx_tally *tally);
/* Expected calibration error of the top probability, over bins of equal width. */
double mx_calibration_error(const mx_tally *tally);

#endif
