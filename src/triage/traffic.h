/* What the counter files say happened during a profile's span. */
#ifndef KTICKS_TRIAGE_TRAFFIC_H
#define KTICKS_TRIAGE_TRAFFIC_H

#include "profile/profile.h"
#include "system/cpu_load.h"

/* Borrows from the profile. */
struct traffic {
	uint64_t duration_ms; /* 0 if unknown; then so are all rates */
	const struct grid *cpus, *interfaces, *interrupts, *softirqs, *softnet, *net_profile;
	uint64_t conntrack_count, conntrack_max, max_backlog, budget; /* 0 if unknown */
	const char *clocksource;                                      /* borrowed; may be NULL */
	bool has_softnet;
	uint64_t backlog_drops, squeezes;
	uint64_t packets;   /* received */
	uint64_t kernel_ms; /* system, irq and softirq time on all CPUs */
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
/* A numbered line that is not a timer's or an interprocessor interrupt. */
bool is_device_interrupt(const struct traffic *traffic, size_t row);
bool is_shared_interrupt(const struct traffic *traffic, size_t row);

#endif
