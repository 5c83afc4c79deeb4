/* What can be said of ticks that have an address but no name. */
#ifndef KTICKS_ANALYSIS_NAMELESS_H
#define KTICKS_ANALYSIS_NAMELESS_H

#include "analysis/view.h"

/*
 * Where the ticks of a row without a name are hottest, among those that the view shows. For people
 * it stands in for the name, with shares of `base`. NULL for any other row; else the caller frees
 * it.
 */
char *hot_places_of(const struct profile *profile, const struct view *view,
		    const struct function *function, uint64_t base, bool for_people);
/* Says how to get the names, if any are missing. */
void note_nameless_ticks(struct tally *notes, const struct profile *profile);

#endif
