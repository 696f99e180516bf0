#include "base/team.h"

/* Hoare's selection. It reorders `values`. */
static float nth_smallest(float *values, int count, int rank) {
    for (int low = 0, high = count - 1; low < high;) {
        float pivot = values[rank];
        int left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot) left++;
            while (pivot < values[right]) right--;
            if (left > right) break;
            float swapped = values[left];
            values[left++] = values[right];
            values[right--] = swapped;
        }
        if (right < rank) low = left;
        if (rank < left) high = right;
    }
    return values[rank];
}

float mx_team_median(float *values, int count) {
    float upper = nth_smallest(values, count, count / 2);
    return (nth_smallest(values, count, count / 2 - 1) + upper) / 2;
}
