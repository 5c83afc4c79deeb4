/* The ticks between two readings. */
#ifndef KTICKS_PROFILE_DELTA_H
#define KTICKS_PROFILE_DELTA_H

#include "profile/reading.h"

/* Refuses readings from different kernels or boots, or in the wrong order. Names which. */
bool delta_check(const struct reading *newer, const struct reading *older, bool force,
		 struct error *error);

/*
 * Takes older's ticks from `ticks`, which are newer's or a copy of them. Both must be
 * decoded. If counters fell it returns false, and `ticks` are unchanged.
 */
bool delta_subtract(struct ticks *ticks, const struct reading *newer, const struct reading *older,
		    struct warnings *warnings, struct error *error);

/* Sets the times and the counters: those of a window, or since boot if `older` is NULL. */
void profile_set_span(struct profile *profile, const struct reading *older,
		      const struct reading *newer);

/* Adds to `changed` the modules that were loaded, unloaded or moved between two lists. */
void find_changed_modules(struct tally *changed, const char *older_list, const char *newer_list);

#endif
