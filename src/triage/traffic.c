#include "triage/traffic.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"

static void read_settings(struct traffic *traffic, const struct counters *counters)
{
	bool old = !counters->texts[COUNTER_CONNTRACK_MAX];

	traffic->conntrack_count = counters_number(counters, old ? COUNTER_IP_CONNTRACK_COUNT
								 : COUNTER_CONNTRACK_COUNT);
	traffic->conntrack_max =
		counters_number(counters, old ? COUNTER_IP_CONNTRACK_MAX : COUNTER_CONNTRACK_MAX);
	traffic->max_backlog = counters_number(counters, COUNTER_MAX_BACKLOG);
	traffic->budget = counters_number(counters, COUNTER_BUDGET);
	traffic->clocksource = counters->texts[COUNTER_CLOCKSOURCE];
}

static void add_up(struct traffic *traffic, const struct grid *dev_stat)
{
	traffic->has_softnet = traffic->softnet->labels.count + dev_stat->labels.count > 0;
	traffic->backlog_drops =
		grid_column_sum(traffic->softnet, SOFTNET_DROPPED) + grid_column_sum(dev_stat, 0);
	traffic->squeezes = grid_column_sum(traffic->softnet, SOFTNET_SQUEEZED);
	traffic->packets = grid_column_sum(traffic->interfaces, RX_PACKETS);
	for (size_t row = 0; row < traffic->cpus->labels.count; row++)
		traffic->kernel_ms += cpu_kernel_ms(&traffic->cpus->rows[row]);
}

void traffic_measure(struct traffic *traffic, const struct profile *profile)
{
	const struct counters *counters = &profile->counters;

	*traffic = (struct traffic){
		.duration_ms = counters->duration_ms,
		.cpus = &counters->grids[COUNTER_CPU_TIMES],
		.interfaces = &counters->grids[COUNTER_INTERFACES],
		.interrupts = &counters->grids[COUNTER_INTERRUPTS],
		.softirqs = &counters->grids[COUNTER_SOFTIRQS],
		.softnet = &counters->grids[COUNTER_SOFTNET],
		.net_profile = &counters->grids[COUNTER_NET_PROFILE],
	};
	/* With no uptime, every CPU's times still add up to the span. */
	if (traffic->duration_ms == 0 && traffic->cpus->labels.count > 0)
		traffic->duration_ms = cpu_total_ms(&traffic->cpus->rows[0]);
	read_settings(traffic, counters);
	add_up(traffic, &counters->grids[COUNTER_DEV_STAT]);
}

uint64_t traffic_rate(const struct traffic *traffic, uint64_t count)
{
	return scale(count, 1000, traffic->duration_ms);
}

/* Some drivers count a full ring under both `drop` and `fifo`, which then agree exactly. */
uint64_t interface_drops_of(const struct traffic *traffic, size_t row, size_t drop_column)
{
	uint64_t drops = grid_value(traffic->interfaces, row, drop_column);
	uint64_t overruns =
		grid_value(traffic->interfaces, row, drop_column == RX_DROPS ? RX_FIFO : TX_FIFO);

	return drops == overruns ? drops : drops + overruns;
}

uint64_t interface_drops(const struct traffic *traffic, size_t row)
{
	return interface_drops_of(traffic, row, RX_DROPS) +
	       interface_drops_of(traffic, row, TX_DROPS);
}

uint64_t interface_errors(const struct traffic *traffic, size_t row)
{
	return grid_value(traffic->interfaces, row, RX_ERRORS) +
	       grid_value(traffic->interfaces, row, TX_ERRORS);
}

uint64_t interface_overruns(const struct traffic *traffic, size_t row)
{
	return grid_value(traffic->interfaces, row, RX_FIFO) +
	       grid_value(traffic->interfaces, row, TX_FIFO);
}

bool is_device_interrupt(const struct traffic *traffic, size_t row)
{
	return is_digit(tally_string(&traffic->interrupts->labels, row)[0]) &&
	       !matches_any("*timer* *Timer* twd gt *ipi* *IPI*",
			    interrupt_devices(traffic->interrupts, row));
}

bool is_shared_interrupt(const struct traffic *traffic, size_t row)
{
	return is_digit(tally_string(&traffic->interrupts->labels, row)[0]) &&
	       strstr(interrupt_devices(traffic->interrupts, row), ", ");
}
