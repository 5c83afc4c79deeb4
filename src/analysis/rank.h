/* A profile's ticks as rows, most first. */
#ifndef KTICKS_ANALYSIS_RANK_H
#define KTICKS_ANALYSIS_RANK_H

#include "profile/profile.h"

enum grouping { BY_FUNCTION, BY_MODULE, BY_SUBSYSTEM, GROUPING_COUNT };

extern const char *const grouping_names[GROUPING_COUNT];

struct view {
	enum grouping by;
	const char *module; /* keep only this one; NULL for all */
};

struct row {
	const char *label;               /* the function's, module's or subsystem's name */
	const struct function *function; /* NULL for a group */
	uint64_t ticks, shared;
};

/* Borrows from the profile. */
struct ranking {
	struct row *rows;
	size_t count;
	uint64_t ticks;
};

/* With call chains, functions that only called others get a row too. */
void rank(struct ranking *ranking, const struct profile *profile, const struct view *view);
void ranking_deinit(struct ranking *ranking);

bool view_shows(const struct view *view, const struct function *function);
/* What has no module or subsystem stands as [outside-text]. */
const char *group_label(const struct function *function, enum grouping by);
/* Adds "name", or "name [module]", unescaped. */
void add_function_label(struct text *text, const struct function *function);
/* The same as a string, which the caller frees. */
char *function_label(const struct function *function);

#endif
