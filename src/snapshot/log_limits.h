/* Keeps a log within its limits: by packing where it can, and else by deleting the oldest. */
#ifndef KTICKS_SNAPSHOT_LOG_LIMITS_H
#define KTICKS_SNAPSHOT_LOG_LIMITS_H

#include "snapshot/log_packing.h"

struct log_limits {
	const char *folder;
	uint64_t keep, max_bytes, max_age_ms; /* 0 for no limit */
	const struct log_judge *judge;
};

/* It never deletes the newest interval. The caller must hold the folder's lock. */
bool log_enforce(const struct log_limits *limits, struct error *error);

/* In intervals, for a typical small router: those that are kept one by one, and all. */
struct log_reach {
	uint64_t apart, in_all;
};

struct log_reach log_estimate_reach(uint64_t max_bytes);

#endif
