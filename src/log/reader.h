/* Finds the intervals of a log by their numbers, whichever files a running logger keeps them in. */
#ifndef KTICKS_LOG_READER_H
#define KTICKS_LOG_READER_H

#include "log/files.h"

struct log_reader {
	const char *folder;
	struct log_listing singles, packs;
	uint64_t first, last; /* of all its intervals; first > last if there are none */
	struct log_file held; /* which file `pack` is, if it has entries */
	struct pack pack;
};

/* One interval, or several that were packed as their sum. A zeroed struct is empty. */
struct log_entry {
	uint64_t first, last;
	char *path;
	bool is_whole; /* if not, `problem` says why */
	struct profile profile;
	struct error problem;
};

enum direction { FORWARDS, BACKWARDS };

bool log_reader_open(struct log_reader *reader, const char *folder, struct error *error);
void log_reader_close(struct log_reader *reader);
/* Replaces the entry by the one with that number, or else the next. False if there is none. */
bool log_read(struct log_reader *reader, uint64_t number, enum direction direction,
	      struct log_entry *entry);
/* The same, passing over damaged ones. */
bool log_read_whole(struct log_reader *reader, uint64_t number, enum direction direction,
		    struct log_entry *entry);
void log_entry_deinit(struct log_entry *entry);

/* Fills an empty profile from a pack that keeps its records. */
bool log_unpack(struct profile *profile, const struct pack_entry *entry, const char *path,
		struct error *error);
/* From the end of one to the start of the other: by the uptime where it can be. A clock that went
 * back says nothing, so that counts as none. */
uint64_t time_between(const struct profile *earlier, const struct profile *later);

#endif
