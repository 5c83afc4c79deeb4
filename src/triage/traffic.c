#include "triage/traffic.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "base/text.h"
#include "system/qdiscs.h"
#include "system/tasks.h"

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

static uint64_t time_for_packets(const struct traffic *traffic)
{
	const struct grid *cpus = traffic->cpus, *tasks = &traffic->counters->grids[COUNTER_TASKS];
	uint64_t system = grid_column_sum(cpus, CPU_SYSTEM), threads = 0, processes = 0;

	for (size_t row = 0; row < tasks->labels.count; row++) {
		if (!equal(grid_word(tasks, row, TASK_KIND).text, TASK_OF_THE_KERNEL))
			processes += grid_value(tasks, row, TASK_SYSTEM);
		else if (matches_any("napi/* irq/* kworker/*wg-*",
				     grid_words_from(tasks, row, TASK_NAME)))
			threads += grid_value(tasks, row, TASK_SYSTEM);
	}
	/* Before Linux 2.6, interrupts are system time too. */
	if (cpus->labels.count > 0 && cpus->rows[0].count <= CPU_SOFTIRQ)
		return system - min_u64(system, processes);
	return grid_column_sum(cpus, CPU_IRQ) + grid_column_sum(cpus, CPU_SOFTIRQ) +
	       grid_column_sum(cpus, CPU_UNCOUNTED) + min_u64(system, threads);
}

static void add_up(struct traffic *traffic, const struct grid *dev_stat)
{
	traffic->has_softnet = traffic->softnet->labels.count + dev_stat->labels.count > 0;
	traffic->backlog_drops =
		grid_column_sum(traffic->softnet, SOFTNET_DROPPED) + grid_column_sum(dev_stat, 0);
	traffic->squeezes = grid_column_sum(traffic->softnet, SOFTNET_SQUEEZED);
	traffic->packets = grid_column_sum(traffic->interfaces, RX_PACKETS);
	traffic->packet_ms = time_for_packets(traffic) * USER_HZ_MS;
}

void traffic_measure(struct traffic *traffic, const struct profile *profile)
{
	const struct counters *counters = &profile->counters;

	*traffic = (struct traffic){
		.counters = counters,
		.is_window = profile->facts.span != SPAN_CUMULATIVE,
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

uint64_t interface_qdisc_drops(const struct traffic *traffic, size_t row)
{
	static const char *const places[] = { QDISC_AT_ROOT, QDISC_AT_INGRESS };
	const struct grid *qdiscs = &traffic->counters->grids[COUNTER_QDISCS];
	uint64_t drops = 0;

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		char *label = format_string(
			"%s/%s", tally_string(&traffic->interfaces->labels, row), places[i]);
		size_t qdisc = tally_find_string(&qdiscs->labels, label);

		drops += qdisc == NOT_FOUND ? 0 : grid_value(qdiscs, qdisc, QDISC_DROPS);
		free(label);
	}
	return drops;
}

uint64_t statistic(const struct traffic *traffic, const char *patterns)
{
	static const enum counter_id files[] = { COUNTER_SNMP, COUNTER_SNMP6, COUNTER_NETSTAT,
						 COUNTER_XFRM };
	uint64_t sum = 0;

	for (size_t i = 0; i < COUNT_OF(files); i++) {
		const struct grid *grid = &traffic->counters->grids[files[i]];

		for (size_t row = 0; row < grid->labels.count; row++)
			sum += matches_any(patterns, tally_string(&grid->labels, row))
				       ? grid_value(grid, row, 0)
				       : 0;
	}
	return sum;
}

struct digits link_word(const struct traffic *traffic, const char *interface, enum link_word word)
{
	const struct grid *links = &traffic->counters->grids[COUNTER_LINKS];
	size_t row = tally_find_string(&links->labels, interface);

	return row == NOT_FOUND ? (struct digits){ "-" } : grid_word(links, row, word);
}

uint64_t link_number(const struct traffic *traffic, const char *interface, enum link_word word)
{
	uint64_t number;

	return (word == LINK_OFFLOADS_OFF ? parse_hex : parse_decimal)(
		       link_word(traffic, interface, word).text, &number)
		       ? number
		       : 0;
}

bool link_is_hardware(const struct traffic *traffic, const char *interface)
{
	return !equal(link_word(traffic, interface, LINK_DEVICE).text, "-");
}

const char *owner_of(const struct traffic *traffic, const char *label)
{
	const struct grid *owners = &traffic->counters->grids[COUNTER_OWNERS];
	size_t row = tally_find_string(&owners->labels, label);

	return row == NOT_FOUND ? NULL : owners->rows[row].description;
}

size_t busiest_interface(const struct traffic *traffic, size_t column)
{
	size_t busiest = NOT_FOUND;
	uint64_t most = 0;

	for (size_t row = 0; row < traffic->interfaces->labels.count; row++) {
		if (grid_value(traffic->interfaces, row, column) > most &&
		    !equal(tally_string(&traffic->interfaces->labels, row), "lo")) {
			most = grid_value(traffic->interfaces, row, column);
			busiest = row;
		}
	}
	return busiest;
}
