/* The ticks between two readings. */
#ifndef KTICKS_PROFILE_DELTA_H
#define KTICKS_PROFILE_DELTA_H

#include "profile/reading.h"

/* Refuses readings from different kernels or boots, or in the wrong order. Names which. */
bool delta_check(const struct reading *newer, const struct reading *older, bool force,
		 struct error *error);

/*
 * Fills an empty `window` with newer's samples minus older's. Both must be decoded. If counts
 * fell it returns false, and the window has them as `newer` does.
 */
bool delta_subtract(struct samples *window, const struct reading *newer,
		    const struct reading *older, struct warnings *warnings, struct error *error);

/* Adds the modules that were loaded, unloaded or moved between two lists. True if there are any. */
bool find_changed_modules(struct tally *changed, const char *older_list, const char *newer_list);

#endif
