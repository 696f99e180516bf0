#ifndef MX_TRAIN_ADOPT_H
#define MX_TRAIN_ADOPT_H

#include "model/model.h"

/* Fills an empty `graph` with a trained model's network, for other `outputs`. The last layer keeps
 * what it knew of the outputs that stay, and starts the others at zero. */
bool mx_adopt_graph(const mx_model *start, const mx_outputs *outputs, mx_graph *graph,
                    mx_error *error);

#endif
