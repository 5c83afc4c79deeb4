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

/* The function that has most of the `width` bytes at an address of that range, and the offset in
 * it. */
struct spot profile_spot_at(struct profile *profile, struct range range, uint64_t address,
			    uint64_t width);
/* Records that the table lacks names, and how a file that has them can be checked. */
void profile_mark_nameless(struct profile *profile, const struct symtab *table);

#endif
