/* Gives every tick to exactly one function. */
#ifndef KTICKS_PROFILE_ATTRIBUTE_H
#define KTICKS_PROFILE_ATTRIBUTE_H

#include "profile/profile.h"
#include "symbols/symbols.h"

/*
 * Adds to what the profile has. For buckets, its facts must be set. `departed` holds modules
 * that were unloaded during the window, and may be NULL.
 */
void profile_attribute(struct profile *profile, const struct samples *samples,
		       const struct symbols *symbols, const struct symbols *departed);

#endif
