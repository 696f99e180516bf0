/* A small problem, and what LIBSVM makes of it with each kernel. tests/native/train/svm_training.c
 * holds these numbers to LIBSVM; tests/core/learn/svm.c holds the core to them on every target. */
#ifndef MX_TESTS_SUPPORT_SVM_CASES_H
#define MX_TESTS_SUPPORT_SVM_CASES_H

#include "learn/svm.h"

#include <math.h>

enum { CASE_ROWS = 9, CASE_PROBES = 3, CASE_WIDTH = 11, CASE_CLASSES = 3, CASE_PAIRS = 3 };
static const float CASE_GAMMA = 0.25F; /* but 1 for the linear kernel, as LIBSVM's has none */

/* Row r is of class r % 3. The probes follow the rows. */
static inline float case_value(int row, int feature) {
    return (float)(sin(1.7 * row * row + 0.9 * feature * (row + 2)) +
                   (feature % CASE_CLASSES == row % CASE_CLASSES ? 0.7 : 0));
}

/* Pairs are in the order 0-1, 0-2, 1-2. */
typedef struct {
    float alphas[CASE_ROWS][CASE_CLASSES - 1]; /* against the other classes, in their order */
    float rho[CASE_PAIRS];
    float decisions[CASE_PROBES][CASE_PAIRS];
} svm_case;

static const svm_case SVM_CASES[MX_KERNEL_COUNT] = {
    {{{0.6054865F, 0.6760023F},
      {0.8024854F, 1},
      {0.6094869F, 0.5854911F},
      {0.9551214F, 0.4765872F},
      {0.9636566F, 0.8074218F},
      {0.9841441F, 1},
      {1, 1},
      {0.7944658F, 0.7780693F},
      {0.5589585F, 1}},
     {0.2132410F, 0.0240958F, -0.1235916F},
     {{-0.0685180F, 0.0432529F, 0.0615229F},
      {-0.4802233F, 0.0674942F, 0.4941824F},
      {0.1919420F, 0.3330324F, 0.0751178F}}},
    {{{0, 0.1833160F},
      {0.1011994F, 0.4897942F},
      {0.1533624F, 0},
      {0.3491994F, 0},
      {0.1827027F, 0},
      {0.0974262F, 0.0038595F},
      {0.0550112F, 0.0930706F},
      {0.1203085F, 0},
      {0.0255980F, 0.4859347F}},
     {-0.3350624F, -0.2612431F, -0.1551266F},
     {{0.6797438F, 0.3069278F, -0.5327374F},
      {-1.2509460F, 0.6944853F, 2.0018837F},
      {1.0571995F, 0.4258572F, -0.3094974F}}},
    {{{0, 0.2259148F},
      {0.1401791F, 0.3479473F},
      {0.1607412F, 0},
      {0.3356819F, 0},
      {0.1904226F, 0.0666662F},
      {0.1375528F, 0.0849028F},
      {0.0888299F, 0.0982446F},
      {0.0939102F, 0},
      {0.0258654F, 0.3297107F}},
     {-0.3875331F, -0.2990326F, 0.0326211F},
     {{0.5812224F, 0.2670781F, -0.2066045F},
      {-0.6309072F, 0.5123863F, 0.8607392F},
      {0.8002079F, 0.5398310F, -0.2617078F}}},
    {{{0.0367641F, 0.0842877F},
      {0.0533540F, 0.0855876F},
      {0.0538912F, 0.0059126F},
      {0.0731216F, 0},
      {0.0611764F, 0.0276391F},
      {0.0506555F, 0.0364961F},
      {0.0273483F, 0.0287963F},
      {0.0227037F, 0.0051360F},
      {0.0085373F, 0.0759540F}},
     {-0.4442970F, -0.3892478F, -0.0276665F},
     {{0.5472776F, 0.3121063F, -0.0559957F},
      {-0.2713123F, 0.5014215F, 0.5557342F},
      {0.7446030F, 0.6118795F, -0.0662945F}}},
    {{{0.9606469F, 0.9387816F},
      {1, 1},
      {0.7846546F, 0.8030480F},
      {1, 0.5517083F},
      {1, 0.9895360F},
      {1, 1},
      {1, 1},
      {0.9606469F, 0.8135120F},
      {0.7058355F, 1}},
     {0.2085974F, 0.0450698F, -0.0584985F},
     {{0.0279251F, 0.0727938F, -0.0300363F},
      {-0.5140894F, 0.1304748F, 0.5093195F},
      {0.2289477F, 0.2484844F, -0.0810287F}}},
};

#endif
