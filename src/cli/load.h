/* From a WHAT to a classified profile. */
#ifndef KTICKS_CLI_LOAD_H
#define KTICKS_CLI_LOAD_H

#include "cli/what.h"

/* Zero it, and call loaded_deinit() whether or not loading worked. */
struct loaded {
	struct profile profile;
	struct symbols symbols; /* empty for a snapshot or a log */
	bool has_own_names;     /* so that -m had nothing to do */
	struct timeline
		*timeline; /* may be set first; a log then fills it, and the caller frees it */
};

void loaded_deinit(struct loaded *loaded);
bool load_what(struct run *run, const struct what *what, enum detail detail, struct loaded *loaded);
/* The same, for a command whose operands are its WHAT. */
bool load_operands(struct run *run, enum detail detail, struct loaded *loaded);

/* What the chosen format and view need. */
enum detail detail_to_show(const struct run *run);

#endif
