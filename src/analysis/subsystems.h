/* Gives every function its subsystem and its roles, and from those, samples their context. */
#ifndef KTICKS_ANALYSIS_SUBSYSTEMS_H
#define KTICKS_ANALYSIS_SUBSYSTEMS_H

#include "analysis/roles.h"
#include "analysis/rules.h"
#include "symbols/symbols.h"

#define SUBSYSTEM_OTHER "other"

struct classifier {
	struct rules own; /* the user's, which come first */
	struct rules builtin;
	bool roles_only; /* set it first, if no other subsystem will be shown or saved */
};

void classifier_deinit(struct classifier *classifier);

/*
 * Subsystems that a snapshot brought are kept, unless the user's rules say otherwise.
 * `symbols` gives neighbours and `root` gives sysfs; either may be NULL.
 */
void classify(struct classifier *classifier, struct profile *profile, const struct symbols *symbols,
	      const char *root);

#endif
