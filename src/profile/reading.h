/* One look at a kernel's histogram, live or saved. A zeroed struct is empty. */
#ifndef KTICKS_PROFILE_READING_H
#define KTICKS_PROFILE_READING_H

#include "profile/profile.h"
#include "symbols/symbols.h"

enum reading_kind { READING_LIVE, READING_FOLDER, READING_FILE, READING_SNAPSHOT };

struct reading {
	enum reading_kind kind;
	const char *path; /* the root, folder or file; borrowed */
	struct identity kernel;
	struct instant when;
	struct counters counters;
	struct ticks ticks;
	const struct profile *snapshot; /* borrowed */
};

void reading_deinit(struct reading *reading);
/* Reads the identity and the counter files under `path`, but not the ticks. */
bool reading_describe_folder(struct reading *reading, const char *path, struct error *error);
/* The same for the running kernel, with the counters that a reading clears if `may_clear`. */
bool reading_describe_live(struct reading *reading, const char *root, bool may_clear,
			   struct error *error);
/* The time that a count stands for, or 0 if that is not known. */
uint64_t reading_tick_ns(const struct reading *reading);
/* Turns a cumulative snapshot back into the buffers that it was made from. */
void reading_from_snapshot(struct reading *reading, const char *path,
			   const struct profile *snapshot);
/* Adds the snapshot's functions, moved to where `symbols` has the kernel if it has one. */
void symbols_add_snapshot(struct symbols *symbols, const struct profile *snapshot);

#endif
