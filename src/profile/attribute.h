/* Gives every tick to exactly one function. */
#ifndef KTICKS_PROFILE_ATTRIBUTE_H
#define KTICKS_PROFILE_ATTRIBUTE_H

#include "profile/profile.h"
#include "symbols/symbols.h"

/*
 * facts.kernel must be set, and a histogram decoded. `departed` holds modules that
 * were unloaded during the window, and may be NULL.
 */
void profile_attribute(struct profile *profile, const struct ticks *ticks,
		       const struct symbols *symbols, const struct symbols *departed);

/* Only lists the kernel's and the modules' ranges, for when there are no ticks. */
void profile_list_modules(struct profile *profile, const struct symbols *symbols);

#endif
