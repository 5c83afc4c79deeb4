/* The one place where readings and symbols become a profile, whether live or stored. */
#ifndef KTICKS_PROFILE_ASSEMBLE_H
#define KTICKS_PROFILE_ASSEMBLE_H

#include "profile/search.h"

struct assembly {
	struct reading *newer;
	struct reading *older; /* the start of a window; NULL for the counts since boot or reset */
	const struct symbols *symbols;
	bool survives_reset; /* count from the reset instead of failing */
};

/*
 * Sets the facts and counters, and adds the ticks, if the readings have a source, to any that
 * the profile has. Raw buffers are decoded in place.
 */
bool profile_assemble(struct profile *profile, const struct assembly *assembly,
		      struct error *error);

/* For readings taken earlier: checks that they belong together, finds `symbols`, and assembles. */
bool profile_resolve(struct profile *profile, struct symbols *symbols, const struct search *search,
		     struct reading *newer, struct reading *older, struct error *error);

#endif
