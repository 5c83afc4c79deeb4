/* Gives names to stored ticks that were saved with only their addresses. */
#ifndef KTICKS_PROFILE_LATE_NAMES_H
#define KTICKS_PROFILE_LATE_NAMES_H

#include "profile/given_maps.h"
#include "profile/profile.h"

/* Keeps the symbols from one profile to the next. Zero it, and set `maps`. */
struct late_names {
	const struct given_maps *maps;
	struct symbols symbols;
	char *layout; /* the boot and the modules for which they were read */
};

void late_names_deinit(struct late_names *names);
/* Names what the maps can, and leaves the rest. Only for a profile that lacks some. Another build's
 * maps are a failure. */
bool late_names_apply(struct late_names *names, struct profile *profile, struct error *error);

#endif
