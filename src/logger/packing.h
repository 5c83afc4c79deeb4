/*
 * Moves intervals into packs. The new pack is always in place before anything is deleted, so a kill
 * leaves at worst two copies, of which readers take one.
 */
#ifndef KTICKS_LOGGER_PACKING_H
#define KTICKS_LOGGER_PACKING_H

#include "log/files.h"

/* What only triage can tell. The small build asks neither. */
struct log_judge {
	void *context;
	/* Records the interval's alarms in it. True if its snapshot is worth keeping. */
	bool (*judge)(void *context, struct profile *interval);
	/* Whether their sum would hide nothing. */
	bool (*are_alike)(const struct profile *a, const struct profile *b);
};

struct packing {
	const char *folder;
	const struct log_judge *judge;
	struct log_file open; /* the pack to add to if it has room, unless this is a single */
	uint64_t most_bytes;  /* of a pack */
};

/* Thins these snapshots into fine packs. */
bool log_pack_singles(struct packing *packing, const struct log_file *singles, size_t count,
		      struct error *error);
/* Adds up what is alike in a fine pack, and moves that into a coarse one. */
bool log_coarsen(struct packing *packing, struct log_file fine, struct error *error);
/* One that is gone already is no failure. */
bool log_delete(const char *folder, struct log_file file, struct error *error);

#endif
