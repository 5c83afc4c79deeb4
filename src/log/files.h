/*
 * The files of a log folder. Intervals are numbered, not dated, so that their order survives a
 * clock that jumps.
 */
#ifndef KTICKS_LOG_FILES_H
#define KTICKS_LOG_FILES_H

#include <limits.h>

#include "log/pack.h"
#include "profile/profile.h"

#define LOG_LOCK_NAME ".kticks-lock"

enum log_kind {
	LOG_SINGLE, /* a snapshot of one interval */
	LOG_FINE,   /* a pack with an entry for each interval */
	LOG_COARSE, /* a pack whose entries are sums */
	LOG_KINDS
};

struct log_file {
	uint64_t first, last; /* the numbers of its intervals */
	enum log_kind kind;
	bool is_replaced; /* a pack that another has taken in, left by a logger that was killed */
};

/* By their first interval, and then the wider first. The caller frees `files`. */
struct log_listing {
	struct log_file *files;
	size_t count;
};

/* Returned by value. It has room for a file in any folder that can be opened. */
struct log_path {
	char text[PATH_MAX + 48];
};

struct log_path log_path(const char *folder, struct log_file file);
bool log_has_single(const char *folder, uint64_t number);
bool is_log_folder(const char *folder);
bool log_list(struct log_listing *listing, const char *folder, struct error *error);
/* What follows the name of one of our files, or NULL if it does not start with one. */
const char *log_parse_name(const char *name, struct log_file *file);
/* Loads a snapshot, which must be a window. */
bool log_load_single(struct profile *profile, const char *path, struct error *error);
/* After a failure the pack is empty. */
bool log_load_pack(struct pack *pack, const char *folder, struct log_file file,
		   struct error *error);
/* Atomically, with mode 0600. It succeeds only if the file then reads back. */
bool log_save_pack(const struct pack *pack, const char *folder, struct log_file file,
		   struct error *error);

static inline struct log_file log_single(uint64_t number)
{
	return (struct log_file){ number, number, LOG_SINGLE, false };
}

/* When an interval began, by the clock as it was at its end. */
static inline uint64_t interval_start_ms(const struct profile *profile)
{
	return less(profile->end.wall_ms, profile->facts.duration_ms);
}

#endif
