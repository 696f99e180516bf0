/* All that decides a trained model, besides its clips. */
#ifndef MX_TRAIN_RECIPE_H
#define MX_TRAIN_RECIPE_H

#include "learn/pso.h"
#include "model/model.h"
#include "nn/trainer.h"
#include "train/augment.h"
#include "train/boost.h"
#include "train/svm_training.h"

typedef enum {
    MX_SCHEDULE_COSINE,  /* the rate warms up, then falls to 0 as a cosine */
    MX_SCHEDULE_PLATEAU, /* the paper's: damp it when the training loss rises, stop when it rests */
} mx_schedule;

enum { MX_EPOCHS_BY_SIZE = -1 };

typedef struct {
    const char *name;
    mx_method method;
    uint64_t seed;
    mx_preprocessing preprocessing;
    const mx_backbones *backbones; /* for the method cnn-pso-svm, and else NULL */

    /* The network to start from, or NULL for a new one of `streams` and `attention`. */
    const mx_model *start;
    bool freeze; /* train only its last layer */
    bool streams[MX_STREAM_COUNT];
    bool attention;
    int drop_percent;

    int epochs, batch_size;
    mx_update update; /* with the rate at its peak */
    mx_schedule schedule;
    bool averages_weights;
    bool balances_classes;
    bool rotates; /* to do that, by turned images; weights do what those leave */
    float label_smoothing;
    float label_doubt; /* calibration takes this share of the labels for guesses */
    mx_augmentation augmentation;

    float appearance_weight;
    bool averages_mirror;
    bool searches; /* for the features to keep, by PSO */
    mx_swarm swarm;
    mx_head head;
    mx_boost_settings boost;
    mx_svm_settings svm;
    int head_views; /* the most views of one clip that the head is fitted on */
} mx_recipe;

mx_recipe mx_default_recipe(void);
mx_recipe mx_paper_recipe(void);
/* Makes `recipe` go on from a trained model, with that model's network and settings. */
void mx_recipe_start_from(mx_recipe *recipe, const mx_model *start);
/* Turns it into one of the other methods, which train no network and add no noise. */
void mx_recipe_use_svms(mx_recipe *recipe, mx_method method);
/* The two recipes of the method cnn-pso-svm, without their backbones. */
mx_recipe mx_default_backbone_recipe(void);
mx_recipe mx_paper_backbone_recipe(void);
/* "scratch", or the starting model by its checksum. */
mx_name mx_recipe_origin(const mx_recipe *recipe);
int mx_recipe_epochs(const mx_recipe *recipe, int clip_count);
/* Whether the backbones also see each training clip's mirror image. */
bool mx_recipe_mirrors_images(const mx_recipe *recipe);
mx_svm_question mx_recipe_question(const mx_recipe *recipe, const int *labels, int class_count);

#endif
