/* The ways in which samples can be told apart: what --by groups by, and what filters test. */
#ifndef KTICKS_ANALYSIS_DIMENSIONS_H
#define KTICKS_ANALYSIS_DIMENSIONS_H

#include "profile/profile.h"

enum dimension_id {
	BY_FUNCTION,
	BY_MODULE,
	BY_SUBSYSTEM,
	BY_CPU,
	BY_PROCESS,
	BY_CONTEXT,
	BY_REASON,
	DIMENSION_COUNT
};

#define UNKNOWN_LABEL "[unknown]"

struct dimension {
	const char *name; /* for --by, its filter, and its column */
	const char *heading;
	/* A sample's label follows from its function, or else from what its source gave. */
	const char *(*of_function)(const struct function *function);
	const char *(*of_labels)(const struct labels *labels); /* NULL where it is not known */
	enum label label;                                      /* that `of_labels` needs */
	bool needs_context; /* to be right, and so call chains are worth their cost */
	bool is_open_ended; /* there is no limit to its labels */

	/* These are NULL if it has no filter. */
	const char *filter_value;
	bool (*matches)(const char *wanted, const char *label);
	/* May be NULL. For a bad value, it returns what that should be. */
	const char *(*check_filter)(const char *wanted);
};

extern const struct dimension dimensions[DIMENSION_COUNT];

/* Borrowed from the profile. Never empty, once the profile is classified. */
const char *label_of(enum dimension_id by, const struct profile *profile, const struct spot *spot);

/* What has no module or subsystem stands as [outside-text]. */
const char *module_label(const struct function *function);
const char *subsystem_label(const struct function *function);
/* Adds "name", or "name [module]", unescaped. */
void add_function_label(struct text *text, const struct function *function);

#endif
