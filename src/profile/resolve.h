/* The main job: one reading, or the difference of two, as a profile. */
#ifndef KTICKS_PROFILE_RESOLVE_H
#define KTICKS_PROFILE_RESOLVE_H

#include "profile/search.h"

/* `older` may be NULL. The symbols are left in `symbols`, and the readings are used up. */
bool profile_resolve(struct profile *profile, struct symbols *symbols, const struct search *search,
		     struct reading *newer, struct reading *older, struct error *error);

#endif
