#include "analysis/register_callers.h"

#include "analysis/roles.h"

/* Such functions seldom call another, which is what spoils the register. */
#define HELPER_ROLES \
	(ROLE_SERVES_CALLER | ROLE_WAITS_FOR_LOCK | ROLE_ENABLES_INTERRUPTS | ROLE_UNLOCKS)

static bool is_believable(const struct function *function, const struct function *caller,
			  bool may_be_stale)
{
	if (function_is_nameless(function))
		return true;
	return caller != function && !function_is_outside(caller) &&
	       (!may_be_stale ||
		(function->roles & HELPER_ROLES && !(function->roles & ROLE_ENTERS_SOFTIRQ)));
}

void drop_false_callers(struct profile *profile)
{
	bool may_be_stale = warnings_have(&profile->warnings, WARNING_STALE_CALLERS);

	if (!has_register_callers(profile))
		return;
	for (size_t i = 0; i < profile->spot_count; i++) {
		struct spot *spot = &profile->spots[i];
		const uint32_t *callers;

		if (profile_callers(profile, spot, &callers) == 1 &&
		    !is_believable(&profile->functions[spot->function],
				   &profile->functions[callers[0]], may_be_stale))
			spot->chain = 0;
	}
	profile_tidy(profile);
}
