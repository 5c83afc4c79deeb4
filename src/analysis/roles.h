/* What a function does, as far as that changes the meaning of its ticks. */
#ifndef KTICKS_ANALYSIS_ROLES_H
#define KTICKS_ANALYSIS_ROLES_H

#include "profile/profile.h"

#define SUBSYSTEM_IRQS_OFF "irqs-off"

/* The bits of function.roles. classify() sets them. */
enum role {
	ROLE_IDLE = 1 << 0,
	ROLE_SERVES_CALLER = 1 << 1,
	ROLE_WAITS_FOR_LOCK = 1 << 2,
	ROLE_ENABLES_INTERRUPTS = 1 << 3,
	ROLE_READS_SLOW_CLOCK = 1 << 4,
	ROLE_TRACKS_CONNECTIONS = 1 << 5,
	ROLE_ENTERS_SOFTIRQ = 1 << 6,
	ROLE_ENTERS_IRQ = 1 << 7,
	ROLE_ENTERS_SYSCALL = 1 << 8,
	ROLE_ENTERS_TASK =
		1 << 9, /* a kernel thread, or a process on its way out of an interrupt */
	ROLE_ENTERS_FAULT = 1 << 10,
	ROLE_UNLOCKS = 1 << 11,
	ROLE_READS_HISTOGRAM = 1 << 12,
	ROLE_MAY_IDLE = 1 << 13, /* only the counters can tell */
	ROLE_HELPS = 1 << 14,    /* an allocator, or a routine that any subsystem calls */
	ROLE_LOGS = 1 << 15,
	ROLE_FILTERS_BRIDGE = 1 << 16,
	ROLE_STARTS_FLOW = 1 << 17,
	ROLE_HANDS_ON =
		1 << 18, /* a packet, or the CPU: what runs below it is not its callers' work */
	ROLE_TAPS_PACKETS = 1 << 19,
	ROLE_DOES_OFFLOADS_WORK = 1 << 20,
	ROLE_IS_HOUSEKEEPING = 1 << 21, /* it runs in a kernel thread, and not for each packet */
	ROLE_IS_FAST_CIPHER = 1 << 22,
	ROLE_IS_GUESSED = 1 << 23,     /* no rule gives its subsystem, which is its neighbours' */
	ROLE_PRINTS_SYMBOLS = 1 << 24, /* a read of /proc/kallsyms spends its time here */
	ROLE_PAGES = 1 << 25,          /* page faults, reclaim, and reading pages back */
	ROLE_SAVES_FPU = 1 << 26,
	ROLE_CLASSIFIES = 1 << 27,
};

struct role_rule {
	enum role role;
	const char *subsystem; /* that the role amounts to, or NULL */
	const char *patterns;  /* as in a --rules file */
};

/* Ends with NULL patterns. */
extern const struct role_rule role_rules[];

static inline bool function_is_idle(const struct function *function)
{
	return (function->roles & ROLE_IDLE) != 0;
}

uint64_t busy_ticks(const struct profile *profile);
/* What percent of the ticks in ROLE_MAY_IDLE were idle. False without CPU times. */
bool estimate_idle_hypercalls(const struct profile *profile, unsigned *percent);

#endif
