/* The kernel's counter files at one instant, kept as text. A zeroed struct has none. */
#ifndef KTICKS_SYSTEM_MOMENT_H
#define KTICKS_SYSTEM_MOMENT_H

#include "base/error.h"

enum counter_file {
	FILE_UPTIME,
	FILE_STAT,
	FILE_INTERRUPTS,
	FILE_SOFTIRQS,
	FILE_NET_DEV,
	FILE_SOFTNET,
	FILE_DEV_STAT,
	FILE_MODULES,
	FILE_CONNTRACK_COUNT,
	FILE_CONNTRACK_MAX,
	FILE_IP_CONNTRACK_COUNT,
	FILE_IP_CONNTRACK_MAX,
	FILE_MAX_BACKLOG,
	FILE_BUDGET,
	FILE_CLOCKSOURCE,
	FILE_NET_PROFILE, /* reading it clears it, so moment_read() does not */
	FILE_COUNT
};

extern const char *const counter_paths[FILE_COUNT];

struct moment {
	char *files[FILE_COUNT]; /* NULL where missing */
	uint64_t wall_ms;        /* 0 if unknown */
};

void moment_deinit(struct moment *moment);
/* The time is set from the files: the boot time plus the uptime. */
bool moment_read(struct moment *moment, const char *root, struct error *error);
/* Replaces what `copy` held. */
void moment_copy(struct moment *copy, const struct moment *moment);

/* These give 0 for what is unknown. */
uint64_t moment_uptime_ms(const struct moment *moment);
uint64_t moment_boot_time(const struct moment *moment);
uint64_t moment_number(const struct moment *moment, enum counter_file file);

#endif
