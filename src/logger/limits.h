/* Keeps a log within its limits: by packing where it can, and else by deleting the oldest. */
#ifndef KTICKS_LOGGER_LIMITS_H
#define KTICKS_LOGGER_LIMITS_H

#include "logger/packing.h"

struct log_limits {
	const char *folder;
	uint64_t keep, max_bytes, max_age_ms; /* 0 for no limit */
	struct judge *judge;
};

/* What the disk allows. */
struct log_space {
	uint64_t held_room;   /* which counts toward `max_bytes` */
	bool is_short;        /* so the log keeps its size */
	uint64_t least_bytes; /* that it keeps then; log_enforce() raises it to that size */
	bool is_stuck;        /* so long that the oldest file is worth less than room to pack */
	uint64_t bytes;       /* what log_enforce() left, if it had to look */
};

/* It never deletes the newest interval. The caller must hold the folder's lock. */
bool log_enforce(const struct log_limits *limits, struct log_space *space, struct error *error);

/* For a typical small router: the time that is kept interval by interval, and in all. UINT64_MAX
 * for no end. */
struct log_reach {
	uint64_t apart_ms, in_all_ms;
};

struct log_reach log_estimate_reach(const struct log_limits *limits, uint64_t interval_ms);

#endif
