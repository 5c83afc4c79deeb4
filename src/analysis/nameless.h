/* What can be said of ticks that have an address but no name. */
#ifndef KTICKS_ANALYSIS_NAMELESS_H
#define KTICKS_ANALYSIS_NAMELESS_H

#include "analysis/view.h"

#define HOT_PLACES 3

struct hot_place {
	uint64_t offset, ticks;
};

struct hot_places {
	struct hot_place places[HOT_PLACES]; /* the hottest first; those with no ticks are unused */
	bool are_addresses; /* and not offsets, since nothing says where the image starts */
};

/* Among the ticks that the view shows. The profile must be tidy. */
struct hot_places find_hot_places(const struct profile *profile, const struct view *view,
				  const struct function *function);
/* Says how to get the names, if any are missing. */
void note_nameless_ticks(struct tally *notes, const struct profile *profile);

#endif
