/* The ways in which samples can be told apart: what --by groups by, and what filters test. */
#ifndef KTICKS_ANALYSIS_DIMENSIONS_H
#define KTICKS_ANALYSIS_DIMENSIONS_H

#include "profile/profile.h"

enum dimension_id { BY_FUNCTION, BY_MODULE, BY_SUBSYSTEM, DIMENSION_COUNT };

struct dimension {
	const char *name; /* for --by, its filter, and its column */
	const char *heading;
	/* The label of a sample. */
	const char *(*of_function)(const struct function *function);

	/* These are NULL if it has no filter. */
	const char *filter_value, *filter_help;
	bool (*matches)(const char *wanted, const char *label);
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
