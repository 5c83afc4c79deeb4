/* Decides which holdups of a window were stalls, and whose. */
#ifndef KTICKS_PROFILE_BLAME_H
#define KTICKS_PROFILE_BLAME_H

#include "profile/profile.h"
#include "symbols/symbols.h"

/* Fills COUNTER_STALLS. The other counters must be in place. */
void blame_holdups(struct profile *profile, const struct holdups *holdups,
		   const struct symbols *symbols);

#endif
