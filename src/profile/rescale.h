/* Brings counts to another sampling rate. */
#ifndef KTICKS_PROFILE_RESCALE_H
#define KTICKS_PROFILE_RESCALE_H

#include "profile/profile.h"

/* Carries each rounding error on to the next count, so that any way of cutting up a total scales to
 * the same. */
struct scaler {
	uint64_t multiplier, divisor;
	uint64_t before; /* the counts so far, unscaled */
};

uint64_t scaler_next(struct scaler *scaler, uint64_t count);
/* The result depends neither on the order in which the ticks were added, nor on whether they kept
 * their offsets. */
void profile_rescale(struct profile *profile, uint64_t multiplier, uint64_t divisor);

#endif
