/* What the counter files say happened during a profile's span. */
#ifndef KTICKS_TRIAGE_TRAFFIC_H
#define KTICKS_TRIAGE_TRAFFIC_H

#include "profile/profile.h"
#include "system/cpu_load.h"
#include "system/network.h"
#include "system/pipes.h"
#include "system/tasks.h"

/* In tenths of a percent. */
enum { MOSTLY_IDLE = 400, WHOLE = 1000 };

#define NOT_MEASURED UINT64_MAX

struct cpu {
	const char *label;      /* its number */
	struct short_text name; /* CPU0 */
	struct cpu_load load;
	uint64_t backlog_drops, squeezes;
	const struct task *poller; /* the busiest NAPI thread that last ran on it, or NULL */
};

/* Borrows from the profile. */
struct traffic {
	const struct counters *counters;
	const char *release;
	uint64_t duration_ms; /* 0 if unknown; then so are all rates */
	const struct grid *cpu_times, *interfaces, *interrupts, *softirqs, *softnet, *net_profile;

	struct network network;
	struct pipes pipes;
	const struct link *uplink;           /* that has the default route; may be NULL */
	const struct link *way_in, *way_out; /* that received and sent most bytes; may be NULL */
	const struct link *fastest;          /* the one of those two that passed more */
	uint64_t bytes;                      /* that it passed */
	bool has_transfers; /* full packets go one way and replies the other, as with TCP */
	struct task *tasks;
	struct cpu *cpus; /* numbered as `cpu_times` */
	size_t task_count, cpu_count;
	const struct cpu *busiest;       /* never NULL, but its load may not be known */
	unsigned most_busy, most_kernel; /* of any CPU */
	struct cpu_load together; /* only `busy`, `kernel`, `system` and `softirq`, added up */
	uint64_t busy_ms;         /* of all together */

	uint64_t conntrack_count, conntrack_max, max_backlog, budget; /* 0 if unknown */
	const char *clocksource;                                      /* may be NULL */

	bool is_window, has_softnet, is_openwrt;
	uint64_t backlog_drops, squeezes;
	uint64_t stall_ms;      /* the longest; NOT_MEASURED if none could have been seen */
	uint64_t packets;       /* received, each once, however many interfaces it passed */
	uint64_t handled;       /* those, and those sent */
	uint64_t receive_drops; /* of all interfaces */
	uint64_t packet_ms;     /* the time that all CPUs spent on packets, system calls apart */
};

/* Of CPUs that are about as busy, the one that is more in the kernel matters more. */
static inline unsigned cpu_weight(const struct cpu_load *load)
{
	return load->busy + load->kernel / 4;
}

void traffic_measure(struct traffic *traffic, const struct profile *profile);
void traffic_deinit(struct traffic *traffic);
uint64_t traffic_rate(const struct traffic *traffic, uint64_t count);

/* Whether anyone could be waiting for the traffic. */
bool has_notable_speed(const struct traffic *traffic);
bool is_full_of_packets(const struct traffic *traffic);

/* NULL if there is none. */
struct cpu *cpu_labelled(const struct traffic *traffic, const char *label);
/* A statistic by the name that nstat(8) gives it, or the sum of those that match the patterns. */
uint64_t statistic(const struct traffic *traffic, const char *patterns);
/* The same, and sets the name of the largest unless all are 0. That may be NULL. */
uint64_t sum_statistics(const struct traffic *traffic, const char *patterns, const char **largest);
/* A column of conntrack's statistics, under either of the names that the file has had. */
uint64_t conntrack_statistic(const struct traffic *traffic, const char *name);
/* The process that has a tun device or a socket's inode open, or NULL. */
const char *owner_of(const struct traffic *traffic, const char *label);
/* The interface with most in a column of /proc/net/dev, stacked ones apart, or NULL. */
const struct link *busiest_link(const struct traffic *traffic, size_t column);

#endif
