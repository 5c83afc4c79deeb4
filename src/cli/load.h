/* From WHAT, the ticks that the command line asks for, to a classified profile. */
#ifndef KTICKS_CLI_LOAD_H
#define KTICKS_CLI_LOAD_H

#include "cli/run.h"

/* Zero it, set what is wanted, and call loaded_deinit() whether or not loading worked. */
struct loaded {
	enum detail detail;
	struct timeline *timeline; /* a log fills it, and the caller frees it; may be NULL */
	bool takes_rest;           /* of a log: all that is not in the span */

	bool has_own_names; /* so that -m had nothing to do */
	struct profile profile;
	struct symbols symbols; /* empty for a snapshot or a log */
};

void loaded_deinit(struct loaded *loaded);

/* From the options, and the operands that are left for it. */
bool load_what(struct run *run, const char *const *words, size_t count, struct loaded *loaded);

/* The same, for a command whose operands are its WHAT. */
bool load_operands(struct run *run, struct loaded *loaded);

/*
 * A log, or an INPUT less `older` unless that is NULL. A command that takes several calls
 * check_span_options() first, since they share the options.
 */
bool load_stored(struct run *run, const char *older, const char *path, struct loaded *loaded);
bool check_span_options(struct run *run, const char *const *words, size_t count);

/* What the chosen format and view need. */
enum detail detail_to_show(const struct run *run);

/* These are in load_log.c. The second gives a stored profile the names from -m, if it lacks any. */
bool load_log(struct run *run, const char *folder, struct loaded *loaded);
bool name_stored(struct run *run, struct profile *profile);

#endif
