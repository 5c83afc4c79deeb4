/* Keeps a labelled profile small, however many CPUs and processes it has seen. */
#ifndef KTICKS_PROFILE_BOUND_H
#define KTICKS_PROFILE_BOUND_H

#include "profile/profile.h"

/* Besides two for each call chain. */
#define MOST_LABELLED_SPOTS 200000
#define MOST_PROCESS_NAMES 1000

/*
 * Over those limits the smallest counts give up, in this order, their offset, their process and
 * their CPU, with a warning. Each function keeps its ticks. The profile must be tidy, and stays so.
 */
void profile_bound(struct profile *profile);

#endif
