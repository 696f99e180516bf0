#include "face/detector.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "learn/softmax.h"

#include <math.h>

/* The network finds faces from about 0.15 of its view to all of it. These are shares of the
 * picture's longer side. The margin of the first view lets in a face that fills the picture; the
 * tiles overlap by the largest face that the first view may miss. */
static const float WHOLE_VIEW = 1.4F;
static const float TILE = 0.46F;
static const float TILE_STEP = 0.275F;
/* A face of this share of a view is seen with certainty. */
static const float SURE_FACE = 0.2F;

static const float MIN_LOGIT = 0;
/* Candidates that overlap the best one by this much are blended with it, as in MediaPipe. */
static const float SAME_FACE_OVERLAP = 0.3F;
/* Two faces cannot both be seen if more than this share of the smaller lies in the other. */
static const float MAX_COVERED = 0.4F;
/* Bounds the time that a crowd takes. The largest faces are chosen among this many likeliest. */
enum { MAX_MERGED = 4 * MX_MAX_FACES };

static const struct {
    int cells, anchors_per_cell;
} ANCHOR_GRIDS[] = {{16, 2}, {8, 6}};

static int tile_count(float length, float longer) {
    return 1 + (int)ceilf(fmaxf(length / longer - TILE, 0) / TILE_STEP);
}

static float tile_centre(int index, int count, float length, float side) {
    if (count == 1) return length / 2;
    return side / 2 + (length - side) * (float)index / (float)(count - 1);
}

mx_face_windows mx_detector_views(mx_size picture) {
    float width = (float)picture.width, height = (float)picture.height;
    float longer = fmaxf(width, height), side = TILE * longer;
    int columns = tile_count(width, longer), rows = tile_count(height, longer);
    mx_face_windows views = {1, {{{width / 2, height / 2}, WHOLE_VIEW * longer, 0}}};
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            mx_point centre = {tile_centre(column, columns, width, side),
                               tile_centre(row, rows, height, side)};
            views.windows[views.count++] = (mx_face_window){centre, side, 0};
        }
    }
    return views;
}

bool mx_detector_fills_view(mx_face_window face, mx_face_window view) {
    return face.side_px >= MX_FACE_WINDOW_MARGIN * SURE_FACE * view.side_px;
}

static mx_candidate decode_anchor(const float *box, float logit, mx_point anchor, mx_affine map) {
    mx_point left = mx_affine_apply(map, (mx_point){box[4], box[5]});
    mx_point right = mx_affine_apply(map, (mx_point){box[6], box[7]});
    return (mx_candidate){
        .centre = mx_affine_apply(map, (mx_point){anchor.x + box[0], anchor.y + box[1]}),
        .side_px = fmaxf(box[2], box[3]) * mx_affine_scale(map),
        .eye_line = {right.x - left.x, right.y - left.y},
        .score = mx_sigmoid(logit),
    };
}

static bool is_usable(const mx_candidate *candidate) {
    return candidate->side_px >= 1 &&
           isfinite(candidate->centre.x + candidate->centre.y + candidate->side_px +
                    candidate->eye_line.x + candidate->eye_line.y);
}

int mx_detector_decode(const float *boxes, const float *logits, mx_face_window view,
                       mx_candidate *candidates) {
    mx_affine map = mx_face_window_map(view, MX_DETECTOR_SIDE);
    int count = 0;
    for (int grid = 0; grid < MX_COUNT(ANCHOR_GRIDS); grid++) {
        int cells = ANCHOR_GRIDS[grid].cells, per_cell = ANCHOR_GRIDS[grid].anchors_per_cell;
        float step = (float)MX_DETECTOR_SIDE / (float)cells;
        for (int anchor = 0; anchor < cells * cells * per_cell; anchor++) {
            if (*logits > MIN_LOGIT) {
                int column = anchor / per_cell % cells, row = anchor / per_cell / cells;
                mx_point centre = {((float)column + 0.5F) * step, ((float)row + 0.5F) * step};
                candidates[count] = decode_anchor(boxes, *logits, centre, map);
                count += is_usable(&candidates[count]);
            }
            logits++;
            boxes += MX_DETECTOR_BOX_VALUES;
        }
    }
    return count;
}

static mx_face_window box_of(const mx_candidate *candidate) {
    return (mx_face_window){candidate->centre, candidate->side_px, 0};
}

static bool collide(mx_face_window first, mx_face_window second) {
    float smaller = fminf(first.side_px, second.side_px);
    return mx_face_window_shared_area(first, second) > MAX_COVERED * smaller * smaller;
}

static void add_weighted(mx_candidate *sum, const mx_candidate *candidate) {
    float weight = candidate->score;
    sum->centre.x += weight * candidate->centre.x;
    sum->centre.y += weight * candidate->centre.y;
    sum->side_px += weight * candidate->side_px;
    sum->eye_line.x += weight * candidate->eye_line.x;
    sum->eye_line.y += weight * candidate->eye_line.y;
    sum->score += weight;
}

/* Blends the best candidate with those like it, and removes them. It also removes those that take
 * the same place at another size: a part of the face, or the face with its neck. */
static mx_face_window take_best(mx_candidate *candidates, int *count) {
    int best = 0;
    for (int index = 1; index < *count; index++)
        if (candidates[index].score > candidates[best].score) best = index;
    mx_face_window box = box_of(&candidates[best]);

    mx_candidate sum = {0};
    int kept = 0;
    for (int index = 0; index < *count; index++) {
        const mx_candidate *other = &candidates[index];
        if (index == best || mx_face_window_overlap(box, box_of(other)) > SAME_FACE_OVERLAP)
            add_weighted(&sum, other);
        else if (!collide(box, box_of(other)))
            candidates[kept++] = *other;
    }
    *count = kept;
    return (mx_face_window){{sum.centre.x / sum.score, sum.centre.y / sum.score},
                            MX_FACE_WINDOW_MARGIN * sum.side_px / sum.score,
                            atan2f(sum.eye_line.y, sum.eye_line.x)};
}

static void insert_by_size(mx_face_windows *faces, mx_face_window face) {
    int at = faces->count;
    for (; at > 0 && faces->windows[at - 1].side_px < face.side_px; at--)
        if (at < MX_DETECTOR_MAX_FACES) faces->windows[at] = faces->windows[at - 1];
    if (at < MX_DETECTOR_MAX_FACES) faces->windows[at] = face;
    faces->count = mx_min_int(faces->count + 1, MX_DETECTOR_MAX_FACES);
}

mx_face_windows mx_detector_merge(mx_candidate *candidates, int count) {
    mx_face_windows faces = {0};
    for (int merged = 0; merged < MAX_MERGED && count > 0; merged++)
        insert_by_size(&faces, take_best(candidates, &count));
    return faces;
}
