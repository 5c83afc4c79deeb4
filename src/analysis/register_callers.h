/* A register holds the caller only for a while, and only names can tell when it did not. */
#ifndef KTICKS_ANALYSIS_REGISTER_CALLERS_H
#define KTICKS_ANALYSIS_REGISTER_CALLERS_H

#include "profile/profile.h"

static inline bool has_register_callers(const struct profile *profile)
{
	return warnings_have(&profile->warnings, WARNING_REGISTER_CALLERS) ||
	       warnings_have(&profile->warnings, WARNING_STALE_CALLERS);
}

/* Needs the roles. Ticks that have no name yet keep their callers, to be judged later. */
void drop_false_callers(struct profile *profile);

#endif
