/* One look at a kernel, live or saved. A zeroed struct is empty. */
#ifndef KTICKS_PROFILE_READING_H
#define KTICKS_PROFILE_READING_H

#include "profile/profile.h"
#include "symbols/symbols.h"

/* What `path` is, which decides where symbols are looked for. */
enum reading_kind { READING_LIVE, READING_FOLDER, READING_FILE, READING_SNAPSHOT };

struct reading {
	enum reading_kind kind;
	const char *path; /* the root, folder or file; borrowed */
	struct instant when;
	const struct profile *snapshot; /* borrowed */

	struct samples samples;
	struct identity kernel;
	struct counters counters;
};

void reading_deinit(struct reading *reading);
/* Reads the identity and the counter files under `path`, but not the ticks. */
bool reading_describe_folder(struct reading *reading, const char *path, enum counter_scope scope,
			     struct error *error);
/* The same for the running kernel. */
bool reading_describe_live(struct reading *reading, const char *root, enum counter_scope scope,
			   struct error *error);

/* Takes the names off a cumulative snapshot, so that it subtracts like any other reading. */
void reading_from_snapshot(struct reading *reading, const char *path,
			   const struct profile *snapshot);
/* Fills an empty table with what a profile recorded of that part. */
void nameless_table(struct symtab *table, const struct nameless_part *part);
/* Adds the snapshot's functions, moved to where `symbols` has the kernel if it has one. */
void symbols_add_snapshot(struct symbols *symbols, const struct profile *snapshot);

#endif
