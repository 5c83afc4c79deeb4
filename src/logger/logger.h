/* Adds intervals to a log, and keeps it within its limits and its disk. */
#ifndef KTICKS_LOGGER_LOGGER_H
#define KTICKS_LOGGER_LOGGER_H

#include "logger/judge.h"

struct log_limits {
	const char *folder;
	uint64_t keep, max_bytes, max_age_ms; /* 0 for no limit */
	struct judge *judge;
};

/* Zero it, and set the limits. */
struct logger {
	struct log_limits limits;
	int lock;             /* -1 while the folder is not ours */
	bool is_short;        /* of room on the disk, so the log keeps its size */
	bool is_stuck;        /* so long that the oldest file is worth less than room to pack */
	uint64_t least_bytes; /* that it keeps while short; log_enforce() raises it to that size */
	uint64_t bytes;       /* what log_enforce() left, if it had to look */
	uint64_t packing_room,
		held_room; /* that it should hold, and holds, as part of `max_bytes` */
	uint64_t next_number;
};

/* Creates the folder, and fails if another logger has it. */
bool logger_open(struct logger *logger, struct error *error);
void logger_close(struct logger *logger);
/* The bytes that it leaves free for others. */
uint64_t logger_reserve(const struct logger *logger);
/* It leaves out of the interval what a log does not store. */
bool logger_add(struct logger *logger, struct profile *interval, struct error *error);
/* Call it after each logger_add(), even one that failed: a smaller limit may be what makes room. */
bool logger_trim(struct logger *logger, struct error *error);
/* One try at that. It never deletes the newest interval, and needs the folder's lock. */
bool log_enforce(struct logger *logger, struct error *error);

/* For a typical small router: the time that is kept interval by interval, and in all. UINT64_MAX
 * for no end. */
struct log_reach {
	uint64_t apart_ms, in_all_ms;
};

struct log_reach log_estimate_reach(const struct log_limits *limits, uint64_t interval_ms);

#endif
