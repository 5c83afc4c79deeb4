/*
 * Moves intervals into packs. The new pack is always in place before anything is deleted, so a kill
 * leaves at worst two copies, of which readers take one.
 */
#ifndef KTICKS_LOGGER_PACKING_H
#define KTICKS_LOGGER_PACKING_H

#include "log/files.h"
#include "logger/judge.h"

/* What a log should reach back to, in intervals: a week, at the usual one. */
#define WANTED_INTERVALS 10080

struct packing {
	const char *folder;
	struct judge *judge;
	struct log_file open; /* the pack to add to if it has room, unless this is a single */
	uint64_t most_bytes;  /* of a pack */
	uint64_t step_bytes;  /* that a coarse step may take for each of its intervals */
};

/* Thins these snapshots into fine packs. */
bool log_pack_singles(struct packing *packing, const struct log_file *singles, size_t count,
		      struct error *error);
/* Adds up what is alike in the first fine packs among these files, into a coarse one. */
bool log_coarsen(struct packing *packing, const struct log_file *files, size_t fine_count,
		 struct error *error);
/* One that is gone already is no failure. */
bool log_delete(const char *folder, struct log_file file, struct error *error);

#endif
