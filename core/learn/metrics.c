#include "learn/metrics.h"

#include "base/scalar.h"
#include "learn/softmax.h"

#include <math.h>

static double share(double part, int whole) { return whole > 0 ? part / whole : 0; }

void mx_detections_add(mx_detections *detections, bool present, bool detected) {
    detections->hits += present && detected;
    detections->false_alarms += !present && detected;
    detections->misses += present && !detected;
    detections->rejections += !present && !detected;
}

double mx_precision(mx_detections detections) {
    return share(detections.hits, detections.hits + detections.false_alarms);
}

double mx_recall(mx_detections detections) {
    return share(detections.hits, mx_positives(detections));
}

double mx_specificity(mx_detections detections) {
    return share(detections.rejections, detections.rejections + detections.false_alarms);
}

double mx_f1(mx_detections detections) {
    return share(2 * detections.hits,
                 2 * detections.hits + detections.false_alarms + detections.misses);
}

void mx_tally_add(mx_tally *tally, int truth, const float *probabilities) {
    int label = mx_argmax(probabilities, tally->class_count);
    double confidence = probabilities[label];
    int bin = (int)ceil(confidence * MX_CONFIDENCE_BINS) - 1;
    tally->overconfidence[mx_clamp_int(bin, 0, MX_CONFIDENCE_BINS - 1)] +=
        confidence - (label == truth);
    tally->confusion[truth][label]++;
    tally->count++;
}

mx_detections mx_tally_class(const mx_tally *tally, int label) {
    mx_detections counts = {.hits = tally->confusion[label][label]};
    for (int other = 0; other < tally->class_count; other++) {
        if (other == label) continue;
        counts.false_alarms += tally->confusion[other][label];
        counts.misses += tally->confusion[label][other];
    }
    counts.rejections = tally->count - counts.hits - counts.false_alarms - counts.misses;
    return counts;
}

double mx_accuracy(const mx_tally *tally) {
    int right = 0;
    for (int label = 0; label < tally->class_count; label++)
        right += tally->confusion[label][label];
    return share(right, tally->count);
}

double mx_uf1(const mx_tally *tally) {
    double sum = 0;
    int classes = 0;
    for (int label = 0; label < tally->class_count; label++) {
        mx_detections counts = mx_tally_class(tally, label);
        sum += mx_f1(counts);
        classes += counts.rejections < tally->count;
    }
    return share(sum, classes);
}

double mx_uar(const mx_tally *tally) {
    double sum = 0;
    int classes = 0;
    for (int label = 0; label < tally->class_count; label++) {
        mx_detections counts = mx_tally_class(tally, label);
        sum += mx_recall(counts);
        classes += mx_positives(counts) > 0;
    }
    return share(sum, classes);
}

double mx_calibration_error(const mx_tally *tally) {
    double sum = 0;
    for (int bin = 0; bin < MX_CONFIDENCE_BINS; bin++) sum += fabs(tally->overconfidence[bin]);
    return share(sum, tally->count);
}
