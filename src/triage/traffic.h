/* What the counter files say happened during a profile's span. */
#ifndef KTICKS_TRIAGE_TRAFFIC_H
#define KTICKS_TRIAGE_TRAFFIC_H

#include "profile/profile.h"
#include "system/cpu_load.h"
#include "system/links.h"

/* Borrows from the profile. */
struct traffic {
	const struct counters *counters;
	uint64_t duration_ms; /* 0 if unknown; then so are all rates */
	const struct grid *cpus, *interfaces, *interrupts, *softirqs, *softnet, *net_profile;
	uint64_t conntrack_count, conntrack_max, max_backlog, budget; /* 0 if unknown */
	const char *clocksource;                                      /* borrowed; may be NULL */
	bool is_window, has_softnet;
	uint64_t backlog_drops, squeezes;
	uint64_t packets;   /* received */
	uint64_t packet_ms; /* the time that all CPUs spent on them, system calls apart */
};

/* Of CPUs that are about as busy, the one that is more in the kernel matters more. */
static inline unsigned cpu_weight(const struct cpu_load *load)
{
	return load->busy + load->kernel / 4;
}

void traffic_measure(struct traffic *traffic, const struct profile *profile);

uint64_t traffic_rate(const struct traffic *traffic, uint64_t count);
/* With overruns of the ring. The column is RX_DROPS or TX_DROPS. */
uint64_t interface_drops_of(const struct traffic *traffic, size_t row, size_t drop_column);
uint64_t interface_overruns(const struct traffic *traffic, size_t row);
uint64_t interface_drops(const struct traffic *traffic, size_t row);
uint64_t interface_errors(const struct traffic *traffic, size_t row);
/* Those of its root qdisc and at its ingress. */
uint64_t interface_qdisc_drops(const struct traffic *traffic, size_t row);
/* A statistic by the name that nstat(8) gives it, or the sum of those that match the patterns. */
uint64_t statistic(const struct traffic *traffic, const char *patterns);
/* A word that sysfs has about the interface, or "-". */
struct digits link_word(const struct traffic *traffic, const char *interface, enum link_word word);
/* The same as a number, or 0. */
uint64_t link_number(const struct traffic *traffic, const char *interface, enum link_word word);
/* False too if sysfs did not show it. */
bool link_is_hardware(const struct traffic *traffic, const char *interface);
/* The process that has a tun device or a socket's inode open, or NULL. */
const char *owner_of(const struct traffic *traffic, const char *label);
/* The row with most in a column of /proc/net/dev, loopback apart, or NOT_FOUND. */
size_t busiest_interface(const struct traffic *traffic, size_t column);

#endif
