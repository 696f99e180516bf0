#include "learn/calibration.h"

#include <math.h>

/* Wide enough for the paper's trees, whose margins are a few tenths. */
static const double COLDEST = 0.01, HOTTEST = 100;
enum { BISECTIONS = 30, NEWTON_STEPS = 50, FEWEST_PLATT_EXAMPLES = 5 };

/* The derivative of the cross-entropy by 1 / temperature, in which it is convex. */
static double cross_entropy_slope(mx_labelled_scores examples, double doubt, double temperature) {
    double slope = 0;
    for (int i = 0; i < examples.count; i++) {
        if (examples.labels[i] < 0) continue;
        const float *scores = examples.scores + (ptrdiff_t)i * examples.width;
        float probabilities[MX_MAX_CLASSES];
        mx_softmax(scores, examples.width, (float)temperature, probabilities);
        for (int k = 0; k < examples.width; k++) {
            double target = k == examples.labels[i] ? 1 - doubt : doubt / (examples.width - 1);
            slope += (probabilities[k] - target) * scores[k];
        }
    }
    return slope;
}

float mx_fit_temperature(mx_labelled_scores examples) {
    int known = 0;
    for (int i = 0; i < examples.count; i++) known += examples.labels[i] >= 0;
    if (known == 0) return 1;
    double cold = COLDEST, hot = HOTTEST;
    for (int step = 0; step < BISECTIONS; step++) {
        double middle = sqrt(cold * hot);
        if (cross_entropy_slope(examples, 1.0 / (known + 2), middle) > 0)
            cold = middle;
        else
            hot = middle;
    }
    return (float)sqrt(cold * hot);
}

typedef struct {
    double loss;
    double by_slope, by_offset;                      /* gradient */
    double slope_slope, slope_offset, offset_offset; /* Hessian */
} platt_cost;

static platt_cost measure_platt(mx_labelled_scores examples, const double targets[2],
                                mx_platt platt) {
    const double ridge = 1e-9; /* keeps the Hessian invertible when all scores are equal */
    platt_cost cost = {.slope_slope = ridge, .offset_offset = ridge};
    for (int i = 0; i < examples.count; i++) {
        if (examples.labels[i] < 0) continue;
        double score = examples.scores[i], target = targets[examples.labels[i]];
        double logit = platt.slope * score + platt.offset, probability = 1 / (1 + exp(-logit));
        double curvature = probability * (1 - probability);
        cost.loss += fmax(logit, 0) + log1p(exp(-fabs(logit))) - target * logit;
        cost.by_slope += (probability - target) * score;
        cost.by_offset += probability - target;
        cost.slope_slope += curvature * score * score;
        cost.slope_offset += curvature * score;
        cost.offset_offset += curvature;
    }
    return cost;
}

/* Newton's method, halving each step that does not help. */
mx_platt mx_fit_platt(mx_labelled_scores examples, mx_platt otherwise) {
    int counts[2] = {0};
    for (int i = 0; i < examples.count; i++)
        if (examples.labels[i] >= 0) counts[examples.labels[i]]++;
    if (counts[0] < FEWEST_PLATT_EXAMPLES || counts[1] < FEWEST_PLATT_EXAMPLES) return otherwise;
    const double targets[2] = {1.0 / (counts[0] + 2), 1 - 1.0 / (counts[1] + 2)};

    mx_platt best = {.offset = logf((float)counts[1] / (float)counts[0])};
    platt_cost cost = measure_platt(examples, targets, best);
    double reach = 1;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double scale =
            reach / (cost.slope_slope * cost.offset_offset - cost.slope_offset * cost.slope_offset);
        mx_platt next = {
            (float)(best.slope - scale * (cost.offset_offset * cost.by_slope -
                                          cost.slope_offset * cost.by_offset)),
            (float)(best.offset - scale * (cost.slope_slope * cost.by_offset -
                                           cost.slope_offset * cost.by_slope)),
        };
        platt_cost next_cost = measure_platt(examples, targets, next);
        if (next_cost.loss < cost.loss) {
            best = next;
            cost = next_cost;
            reach = 1;
        } else {
            reach /= 2;
        }
    }
    return best.slope > 0 ? best : otherwise;
}
