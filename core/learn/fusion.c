#include "learn/fusion.h"

#include "base/scalar.h"
#include "learn/softmax.h"

#include <math.h>

/* The pull towards equal shares: a normal prior with a deviation of 0.5. It keeps the weights
 * finite when every example is right, and counts for little beside a hundred examples. */
static const double PRIOR_PRECISION = 4;
/* Newton's step can overshoot where the probabilities are near 0 or 1. */
static const float LONGEST_STEP = 0.1F;
enum { SWEEPS = 100 };

static const float *scores_of(mx_expert_scores examples, int example, int expert) {
    return examples.scores +
           ((ptrdiff_t)example * examples.expert_count + expert) * examples.class_count;
}

void mx_fuse(mx_expert_scores examples, int example, const float *weights, float *scores) {
    for (int label = 0; label < examples.class_count; label++) {
        scores[label] = 0;
        for (int expert = 0; expert < examples.expert_count; expert++)
            scores[label] += weights[expert] * scores_of(examples, example, expert)[label];
    }
}

/* For one weight, down the cross-entropy, which is convex in it. */
static float newton_step(mx_expert_scores examples, const float *weights, int expert) {
    double slope = PRIOR_PRECISION * (weights[expert] - 1.0 / examples.expert_count);
    double curvature = PRIOR_PRECISION;
    for (int i = 0; i < examples.count; i++) {
        float probabilities[MX_MAX_CLASSES] = {0};
        mx_fuse(examples, i, weights, probabilities);
        mx_softmax(probabilities, examples.class_count, 1, probabilities);
        const float *scores = scores_of(examples, i, expert);
        double mean = 0;
        for (int k = 0; k < examples.class_count; k++) mean += probabilities[k] * scores[k];
        for (int k = 0; k < examples.class_count; k++)
            curvature += probabilities[k] * (scores[k] - mean) * (scores[k] - mean);
        slope += mean - scores[examples.labels[i]];
    }
    return mx_clamp((float)(-slope / curvature), -LONGEST_STEP, LONGEST_STEP);
}

void mx_fit_fusion(mx_expert_scores examples, float *weights) {
    for (int expert = 0; expert < examples.expert_count; expert++)
        weights[expert] = 1 / (float)examples.expert_count;
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int expert = 0; expert < examples.expert_count; expert++)
            weights[expert] = fmaxf(weights[expert] + newton_step(examples, weights, expert), 0);
}
