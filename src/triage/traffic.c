#include "triage/traffic.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "system/stacking.h"
#include "system/stalls.h"

/* Receive offload lets TCP answer a whole burst at once. */
enum { FULL_PACKET_BYTES = 600, PACKETS_PER_REPLY = 200, NOTABLE_BITS = 500000 };

static void list_cpus(struct traffic *traffic)
{
	static const struct cpu unknown = { .label = "" };

	traffic->cpu_count = traffic->cpu_times->labels.count;
	traffic->cpus = allocate(traffic->cpu_count, sizeof *traffic->cpus);
	traffic->busiest = &unknown;
	for (size_t row = 0; row < traffic->cpu_count; row++) {
		const struct grid_row *times = &traffic->cpu_times->rows[row];
		const char *label = tally_string(&traffic->cpu_times->labels, row);
		size_t queue = tally_find_string(&traffic->softnet->labels, label);
		struct cpu *cpu = &traffic->cpus[row];

		*cpu = (struct cpu){ label, .load = cpu_load_of(times) };
		snprintf(cpu->name.text, sizeof cpu->name.text, "CPU%s", label);
		if (queue != NOT_FOUND) {
			cpu->backlog_drops = grid_value(traffic->softnet, queue, SOFTNET_DROPPED);
			cpu->squeezes = grid_value(traffic->softnet, queue, SOFTNET_SQUEEZED);
		}
		traffic->together.busy += cpu->load.busy;
		traffic->together.kernel += cpu->load.kernel;
		traffic->together.system += cpu->load.system;
		traffic->together.softirq += cpu->load.softirq;
		traffic->busy_ms += scale(cpu_total_ms(times), cpu->load.busy, 1000);
		traffic->most_busy = (unsigned)max_u64(traffic->most_busy, cpu->load.busy);
		traffic->most_kernel = (unsigned)max_u64(traffic->most_kernel, cpu->load.kernel);
		if (cpu->load.known &&
		    (traffic->busiest == &unknown ||
		     cpu_weight(&cpu->load) > cpu_weight(&traffic->busiest->load)))
			traffic->busiest = cpu;
	}
}

struct cpu *cpu_labelled(const struct traffic *traffic, const char *label)
{
	size_t row = tally_find_string(&traffic->cpu_times->labels, label);

	return row == NOT_FOUND ? NULL : &traffic->cpus[row];
}

/* Finds each CPU's poller, and returns the time for packets in the unit of /proc/stat. */
static uint64_t find_packet_work(struct traffic *traffic)
{
	const struct grid *cpus = traffic->cpu_times;
	uint64_t system = grid_column_sum(cpus, CPU_SYSTEM), threads = 0, processes = 0;

	for (size_t i = 0; i < traffic->task_count; i++) {
		const struct task *task = &traffic->tasks[i];
		struct cpu *cpu = cpu_labelled(traffic, task->cpu);

		if (!task->is_kernel_thread)
			processes += task->system_ms / USER_HZ_MS;
		else if (matches_any("napi/* irq/* kworker/*wg-*", task->name))
			threads += task->system_ms / USER_HZ_MS;
		if (cpu && task->is_kernel_thread && starts_with(task->name, "napi/") &&
		    task->system_ms > (cpu->poller ? cpu->poller->system_ms : 0))
			cpu->poller = task;
	}
	/* Before Linux 2.6, interrupts are system time too. */
	if (cpus->labels.count > 0 && cpus->rows[0].count <= CPU_SOFTIRQ)
		return less(system, processes);
	return grid_column_sum(cpus, CPU_IRQ) + grid_column_sum(cpus, CPU_SOFTIRQ) +
	       grid_column_sum(cpus, CPU_UNCOUNTED) + min_u64(system, threads);
}

static void add_up(struct traffic *traffic, const struct grid *dev_stat)
{
	const struct grid *stalls = &traffic->counters->grids[COUNTER_STALLS];
	size_t longest = longest_stall(stalls, STALL_MS);

	traffic->has_softnet = traffic->softnet->labels.count + dev_stat->labels.count > 0;
	traffic->backlog_drops =
		grid_column_sum(traffic->softnet, SOFTNET_DROPPED) + grid_column_sum(dev_stat, 0);
	traffic->squeezes = grid_column_sum(traffic->softnet, SOFTNET_SQUEEZED);
	traffic->stall_ms = stalls->labels.count ? 0 : NOT_MEASURED;
	if (longest != NOT_FOUND)
		traffic->stall_ms = grid_value(stalls, longest, STALL_MS);
	for (size_t i = 0; i < traffic->network.names.count; i++) {
		const struct link *link = &traffic->network.links[i];

		traffic->receive_drops += link->own.received + link->own.overruns;
		if (link->is_stacked && !equal(link->name, "lo"))
			continue;
		traffic->packets += link_count(link, RX_PACKETS);
		traffic->handled += link_packets(link);
	}
	traffic->packet_ms = find_packet_work(traffic) * USER_HZ_MS;
}

static void find_speed(struct traffic *traffic)
{
	const struct tally *routes = &traffic->counters->grids[COUNTER_ROUTES].labels;
	const struct link *in = traffic->way_in = busiest_link(traffic, RX_BYTES);
	const struct link *out = traffic->way_out = busiest_link(traffic, TX_BYTES);
	bool is_sent = out && (!in || link_count(out, TX_BYTES) > link_count(in, RX_BYTES));
	uint64_t packets, replies;

	if (routes->count > 0)
		traffic->uplink = network_link(&traffic->network, tally_string(routes, 0));
	traffic->fastest = is_sent ? out : in;
	if (!traffic->fastest)
		return;
	traffic->bytes = link_count(traffic->fastest, is_sent ? TX_BYTES : RX_BYTES);
	packets = link_count(traffic->fastest, is_sent ? TX_PACKETS : RX_PACKETS);
	replies = link_packets(traffic->fastest) - packets;
	traffic->has_transfers = packets > 0 && traffic->bytes / packets >= FULL_PACKET_BYTES &&
				 replies > packets / PACKETS_PER_REPLY;
}

void traffic_measure(struct traffic *traffic, const struct profile *profile)
{
	const struct counters *counters = &profile->counters;
	bool is_old = !counters->texts[COUNTER_CONNTRACK_MAX];

	*traffic = (struct traffic){
		.counters = counters,
		.is_window = profile->facts.span != SPAN_CUMULATIVE,
		.duration_ms = counters->duration_ms,
		.release = profile->facts.kernel.release,
		.cpu_times = &counters->grids[COUNTER_CPU_TIMES],
		.interfaces = &counters->grids[COUNTER_INTERFACES],
		.interrupts = &counters->grids[COUNTER_INTERRUPTS],
		.softirqs = &counters->grids[COUNTER_SOFTIRQS],
		.softnet = &counters->grids[COUNTER_SOFTNET],
		.net_profile = &counters->grids[COUNTER_NET_PROFILE],
		.conntrack_count = counters_number(counters, is_old ? COUNTER_IP_CONNTRACK_COUNT
								    : COUNTER_CONNTRACK_COUNT),
		.conntrack_max = counters_number(counters, is_old ? COUNTER_IP_CONNTRACK_MAX
								  : COUNTER_CONNTRACK_MAX),
		.max_backlog = counters_number(counters, COUNTER_MAX_BACKLOG),
		.budget = counters_number(counters, COUNTER_BUDGET),
		.clocksource = counters->texts[COUNTER_CLOCKSOURCE],
		.is_openwrt = counter_was_seen(counters, COUNTER_FIRMWARE),
	};
	/* With no uptime, every CPU's times still add up to the span. */
	if (traffic->duration_ms == 0 && traffic->cpu_times->labels.count > 0)
		traffic->duration_ms = cpu_total_ms(&traffic->cpu_times->rows[0]);
	network_parse(&traffic->network, counters);
	find_stacking(&traffic->network, counters);
	traffic->tasks = tasks_parse(&counters->grids[COUNTER_TASKS], &traffic->task_count);
	find_pipes(&traffic->pipes, &traffic->network, counters, traffic->duration_ms);
	find_speed(traffic);
	list_cpus(traffic);
	add_up(traffic, &counters->grids[COUNTER_DEV_STAT]);
}

void traffic_deinit(struct traffic *traffic)
{
	pipes_deinit(&traffic->pipes);
	network_deinit(&traffic->network);
	free(traffic->tasks);
	free(traffic->cpus);
}

uint64_t traffic_rate(const struct traffic *traffic, uint64_t count)
{
	return scale(count, 1000, traffic->duration_ms);
}

bool has_notable_speed(const struct traffic *traffic)
{
	return traffic->is_window && traffic_rate(traffic, traffic->bytes) >= NOTABLE_BITS / 8;
}

bool is_full_of_packets(const struct traffic *traffic)
{
	return traffic->most_kernel >= SATURATED && traffic->packet_ms >= traffic->duration_ms / 2;
}

uint64_t sum_statistics(const struct traffic *traffic, const char *patterns, const char **largest)
{
	uint64_t sum = 0, most = 0;

	for (enum counter_id id = COUNTER_SNMP; id <= COUNTER_XFRM; id++) {
		const char *label = NULL;
		uint64_t count = grid_sum_matching(&traffic->counters->grids[id], patterns, &label);

		if (largest && count > most)
			*largest = label;
		most = max_u64(most, count);
		sum += count;
	}
	return sum;
}

uint64_t statistic(const struct traffic *traffic, const char *patterns)
{
	return sum_statistics(traffic, patterns, NULL);
}

uint64_t conntrack_statistic(const struct traffic *traffic, const char *name)
{
	return counters_row(traffic->counters, COUNTER_CONNTRACK, name) +
	       counters_row(traffic->counters, COUNTER_IP_CONNTRACK, name);
}

const char *owner_of(const struct traffic *traffic, const char *label)
{
	const struct grid *owners = &traffic->counters->grids[COUNTER_OWNERS];
	size_t row = tally_find_string(&owners->labels, label);

	return row == NOT_FOUND ? NULL : owners->rows[row].description;
}

const struct link *busiest_link(const struct traffic *traffic, size_t column)
{
	const struct link *busiest = NULL;

	for (size_t i = 0; i < traffic->network.names.count; i++) {
		const struct link *link = &traffic->network.links[i];

		if (!link->is_stacked &&
		    link_count(link, column) > (busiest ? link_count(busiest, column) : 0))
			busiest = link;
	}
	return busiest;
}
