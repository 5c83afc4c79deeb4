/* Gives every tick to exactly one function. */
#ifndef KTICKS_PROFILE_ATTRIBUTE_H
#define KTICKS_PROFILE_ATTRIBUTE_H

#include "profile/profile.h"
#include "symbols/symbols.h"

/* Adds the ticks, and the modules' ranges, to what the profile has. For buckets, its facts must be
 * set. */
void profile_attribute(struct profile *profile, const struct samples *samples,
		       const struct symbols *symbols);
/*
 * The one way from a running address to a name. Sets the function that has most of the `width`
 * bytes there, and the offset in it. False if the symbols have no range for the address.
 */
bool profile_place(struct profile *profile, const struct symbols *symbols, uint64_t address,
		   uint64_t width, struct spot *spot);
/* Adds the range of each module that the profile does not have at that address yet. */
void profile_add_ranges(struct profile *profile, const struct symbols *symbols);
/* Records that the table lacks names, and how a file that has them can be checked. */
void profile_mark_nameless(struct profile *profile, const struct symtab *table);

#endif
