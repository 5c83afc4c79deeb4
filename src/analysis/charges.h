/* Who asked for the work that a tick fell in, by its call chain and its functions' roles. */
#ifndef KTICKS_ANALYSIS_CHARGES_H
#define KTICKS_ANALYSIS_CHARGES_H

#include "analysis/callers.h"
#include "analysis/roles.h"

/* All are in the profile, and may be the same. */
struct charge {
	const struct function
		*payer; /* the tick's own function, or if that is a helper, its caller */
	/*
	 * The outermost function in a module since the packet, or the CPU, was last handed on; else
	 * the payer. So a hook is charged for what it calls, but a driver not for the whole stack.
	 */
	const struct function *asker;
	const struct function
		*spent_on;             /* what the asker's module called, or else the tick's own */
	const struct function *bearer; /* the nearest with a role that was asked for, or NULL */
};

struct charger {
	const struct profile *profile;
	struct inclusive *calls; /* for each function; NULL unless chains have only one caller */
};

/* The roles that findings look for among a tick's callers. */
#define CALLER_ROLES (ROLE_LOGS | ROLE_STARTS_FLOW | ROLE_TAPS_PACKETS | ROLE_PAGES)

void charger_init(struct charger *charger, const struct profile *profile);
void charger_deinit(struct charger *charger);
struct charge charge_of(const struct charger *charger, const struct spot *spot, unsigned roles);
/* One that works for whoever calls it. */
bool function_is_helper(const struct function *function);
/* Keeps only the callers that could change a finding. They are a small part of whole chains. */
void keep_only_charges(struct profile *profile);

#endif
