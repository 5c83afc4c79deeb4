#include "system/counters.h"

#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "base/memory.h"
#include "base/parse.h"
#include "system/cpu_load.h"
#include "system/ethtool.h"
#include "system/gains.h"
#include "system/kernel_files.h"
#include "system/links.h"
#include "system/machine_files.h"
#include "system/net_files.h"
#include "system/qdiscs.h"
#include "system/tasks.h"
#include "system/wifi.h"

/* Only on an overloaded machine does a reading take this long. Below it, counts stay exact. */
#define NOTABLE_SKEW_MS 50
/* A series leaves out a reading that took this long, for so many times as long again. */
enum { SLOW_READING_MS = 100, SLOW_READING_REST = 3000 };

enum counter_kind {
	SETTING,  /* a window has it as at its end; a span has the last text, and sums any rows */
	GAUGE,    /* a window has its value at the end, and a span the highest of those */
	CLEARING, /* each reading starts it from 0, and a span has the sum */
	/* The rest grow. A window has their gain, and they differ in what a fall means. */
	COUNTS,
	CPU_TIMES,
	TRAFFIC,
	CLOCK_TIMES,
	/* These are sparse too: rows of zeros are left out, so a new row counts from 0. */
	STATISTICS,
	TASK_TIMES,
};

static grid_gain *const gain_by_kind[] = {
	[COUNTS] = gain_of_counter,       [CPU_TIMES] = gain_of_cpu_time,
	[TRAFFIC] = gain_of_interface,    [CLOCK_TIMES] = gain_of_statistic,
	[STATISTICS] = gain_of_statistic, [TASK_TIMES] = gain_of_task,
};

/* Without `gather`, it is the file of its name. If that is no path, others fill it in. */
struct counter {
	const char *name;
	enum counter_kind kind;
	enum counter_scope scope;
	enum counter_rest rest;
	counter_parser *parse; /* for text that has rows */
	counter_gatherer *gather;
};

static const struct counter table[COUNTER_COUNT] = {
	[COUNTER_UPTIME] = { "proc/uptime", .kind = SETTING },
	[COUNTER_CPU_TIMES] = { "proc/stat", CPU_TIMES, .parse = parse_cpu_times },
	[COUNTER_INTERRUPTS] = { "proc/interrupts", COUNTS, .rest = REST_IS_ADDED_UP,
				 .parse = parse_per_cpu_counts },
	[COUNTER_SOFTIRQS] = { "proc/softirqs", COUNTS, .parse = parse_per_cpu_counts },
	[COUNTER_INTERFACES] = { "proc/net/dev", TRAFFIC, .rest = REST_IS_ADDED_UP,
				 .parse = parse_interfaces },
	[COUNTER_SOFTNET] = { "proc/net/softnet_stat", .kind = COUNTS }, /* see counters_parse() */
	[COUNTER_DEV_STAT] = { "proc/net/dev_stat", COUNTS, .parse = parse_dev_stat },
	[COUNTER_MODULES] = { "proc/modules", .kind = SETTING },
	[COUNTER_CONNTRACK_COUNT] = { CONNTRACK_COUNT_PATH, .kind = GAUGE },
	[COUNTER_CONNTRACK_MAX] = { "proc/sys/net/netfilter/nf_conntrack_max", .kind = SETTING },
	[COUNTER_IP_CONNTRACK_COUNT] = { "proc/sys/net/ipv4/netfilter/ip_conntrack_count",
					 .kind = GAUGE },
	[COUNTER_IP_CONNTRACK_MAX] = { "proc/sys/net/ipv4/netfilter/ip_conntrack_max",
				       .kind = SETTING },
	[COUNTER_MAX_BACKLOG] = { "proc/sys/net/core/netdev_max_backlog", .kind = SETTING },
	[COUNTER_BUDGET] = { "proc/sys/net/core/netdev_budget", .kind = SETTING },
	[COUNTER_CLOCKSOURCE] = { "sys/devices/system/clocksource/clocksource0/current_clocksource",
				  .kind = SETTING },
	[COUNTER_NET_PROFILE] = { "proc/net/profile", CLEARING, SCOPE_CLEARING,
				  .parse = parse_net_profile },
	[COUNTER_SNMP] = { "proc/net/snmp", STATISTICS, SCOPE_TRIAGE, .parse = parse_snmp },
	[COUNTER_SNMP6] = { "proc/net/snmp6", STATISTICS, SCOPE_TRIAGE,
			    .parse = parse_named_numbers },
	[COUNTER_NETSTAT] = { "proc/net/netstat", STATISTICS, SCOPE_TRIAGE, .parse = parse_snmp },
	[COUNTER_XFRM] = { "proc/net/xfrm_stat", STATISTICS, SCOPE_TRIAGE,
			   .parse = parse_named_numbers },
	[COUNTER_ARP_CACHE] = { "proc/net/stat/arp_cache", STATISTICS, SCOPE_TRIAGE,
				.parse = parse_cache_statistics },
	[COUNTER_NDISC_CACHE] = { "proc/net/stat/ndisc_cache", STATISTICS, SCOPE_TRIAGE,
				  .parse = parse_cache_statistics },
	[COUNTER_CONNTRACK] = { "proc/net/stat/nf_conntrack", STATISTICS, SCOPE_TRIAGE,
				.parse = parse_cache_statistics },
	[COUNTER_IP_CONNTRACK] = { "proc/net/stat/ip_conntrack", STATISTICS, SCOPE_TRIAGE,
				   .parse = parse_cache_statistics },
	[COUNTER_QDISCS] = { "qdiscs", COUNTS, SCOPE_TRIAGE, REST_IS_DROPPED,
			     .gather = gather_qdiscs },
	[COUNTER_UDP] = { "proc/net/udp", STATISTICS, SCOPE_TRIAGE, REST_IS_DROPPED,
			  .parse = parse_sockets },
	[COUNTER_UDP6] = { "proc/net/udp6", STATISTICS, SCOPE_TRIAGE, REST_IS_DROPPED,
			   .parse = parse_sockets },
	[COUNTER_RAW] = { "proc/net/raw", STATISTICS, SCOPE_TRIAGE, REST_IS_DROPPED,
			  .parse = parse_sockets },
	[COUNTER_PACKET_SOCKETS] = { "proc/net/packet", SETTING, SCOPE_TRIAGE,
				     .parse = parse_packet_sockets },
	[COUNTER_NFQUEUE] = { "proc/net/netfilter/nfnetlink_queue", STATISTICS, SCOPE_TRIAGE,
			      .parse = parse_nfqueue },
	[COUNTER_NEIGHBOUR_LIMIT] = { "proc/sys/net/ipv4/neigh/default/gc_thresh3", SETTING,
				      .scope = SCOPE_TRIAGE },
	[COUNTER_LINKS] = { "links", COUNTS, SCOPE_TRIAGE, .gather = gather_links },
	[COUNTER_CIPHERS] = { "proc/crypto", SETTING, SCOPE_TRIAGE, .parse = parse_fast_ciphers },
	[COUNTER_TASKS] = { "processes", TASK_TIMES, SCOPE_TRIAGE, REST_IS_ADDED_UP,
			    .gather = gather_tasks },
	[COUNTER_OWNERS] = { "owners", SETTING, SCOPE_TRIAGE, .gather = gather_owners },
	[COUNTER_FORKS] = { "forks", .kind = COUNTS },
	[COUNTER_DROP_SITES] = { "drop-sites", CLEARING, .rest = REST_IS_DROPPED },
	[COUNTER_STALLS] = { "stalls", CLEARING, .rest = REST_IS_DROPPED },
	[COUNTER_CARDS] = { "cards", STATISTICS, SCOPE_TRIAGE, REST_IS_DROPPED,
			    .gather = gather_card_statistics },
	[COUNTER_STATIONS] = { "stations", COUNTS, SCOPE_TRIAGE, REST_IS_DROPPED,
			       .gather = gather_stations },
	[COUNTER_WIRELESS] = { "proc/net/wireless", STATISTICS, SCOPE_TRIAGE,
			       .parse = parse_wireless },
	[COUNTER_ROUTES] = { "proc/net/route", SETTING, SCOPE_TRIAGE, .gather = gather_routes },
	[COUNTER_FLOWS] = { "flows", STATISTICS, SCOPE_TRIAGE, REST_IS_DROPPED,
			    .gather = gather_flows },
	[COUNTER_CLOCKS] = { "clocks", CLOCK_TIMES, SCOPE_TRIAGE, .gather = gather_clocks },
	[COUNTER_COOLING] = { "cooling", SETTING, SCOPE_TRIAGE, .gather = gather_cooling },
	[COUNTER_VMSTAT] = { "proc/vmstat", STATISTICS, SCOPE_TRIAGE, .parse = parse_memory },
	[COUNTER_MEMINFO] = { "proc/meminfo", SETTING, SCOPE_TRIAGE, .parse = parse_memory },
	[COUNTER_KERNEL_LOG] = { "kernel-log", CLEARING, SCOPE_TRIAGE,
				 .gather = gather_kernel_log },
	[COUNTER_FIRMWARE] = { "firmware", SETTING, SCOPE_TRIAGE, .gather = gather_firmware },
};

static bool is_file(enum counter_id id)
{
	return !table[id].gather && strchr(table[id].name, '/');
}

enum counter_rest counter_rest(enum counter_id id)
{
	return table[id].rest;
}

const char *counter_name(enum counter_id id)
{
	return table[id].name;
}

bool find_counter(const char *name, enum counter_id *id)
{
	for (*id = 0; name && *id < COUNTER_COUNT; ++*id)
		if (equal(table[*id].name, name))
			return true;
	return false;
}

static void set_text(struct counters *counters, size_t id, const char *text)
{
	free(counters->texts[id]);
	counters->texts[id] = text ? copy_string(text) : NULL;
}

void counters_deinit(struct counters *counters)
{
	for (size_t id = 0; id < COUNTER_COUNT; id++) {
		grid_deinit(&counters->grids[id]);
		set_text(counters, id, NULL);
	}
	warnings_deinit(&counters->warnings);
	*counters = (struct counters){ 0 };
}

/* In thousandths: the number after `label`, on the first line that starts with both. */
static uint64_t number_after(const char *text, const char *label)
{
	for (; text; text = strchr(text, '\n')) {
		const char *number;
		uint64_t value;

		text += strspn(text, " \t\n");
		if (!starts_with(text, label))
			continue;
		number = text + strlen(label);
		number += strspn(number, " \t");
		if (scan_thousandths(&number, &value))
			return min_u64(value, LATEST_TIME_MS);
	}
	return 0;
}

uint64_t counters_number(const struct counters *counters, enum counter_id id)
{
	return number_after(counters->texts[id], "") / 1000;
}

bool is_way_in_or_out(const char *label)
{
	return !matches_any("lo ifb* " OTHER_ROW " " STACKED_ROW, label);
}

uint64_t counters_row(const struct counters *counters, enum counter_id id, const char *label)
{
	const struct grid_row *row = grid_find(&counters->grids[id], label);

	return row ? grid_row_value(row, 0) : 0;
}

/* The first row stays, since it shows that the counter exists. */
static const char *unless_zero(const struct grid *grid, size_t row, const void *context)
{
	(void)context;
	return row == 0 || grid_row_sum(grid, row) > 0 ? tally_string(&grid->labels, row) : NULL;
}

static void parse(struct counters *counters, size_t id)
{
	char *text = counters->texts[id];

	if (!table[id].parse || !text)
		return;
	/* The kernel writes a heading even where there is nothing to list. */
	if (table[id].scope == SCOPE_TRIAGE && text[0])
		grid_add_number(&counters->grids[id], PRESENCE_ROW, 0, NULL);
	table[id].parse(&counters->grids[id], text);
	set_text(counters, id, NULL);
}

void counters_parse(struct counters *counters, struct instant *when)
{
	uint64_t forks = number_after(counters->texts[COUNTER_CPU_TIMES], "processes");

	when->uptime_ms = counters->duration_ms = number_after(counters->texts[COUNTER_UPTIME], "");
	when->boot_time = number_after(counters->texts[COUNTER_CPU_TIMES], "btime") / 1000;
	if (forks)
		grid_add_number(&counters->grids[COUNTER_FORKS], "started", forks / 1000, NULL);
	for (size_t id = 0; id < COUNTER_COUNT; id++)
		parse(counters, id);
	parse_softnet(&counters->grids[COUNTER_SOFTNET], counters->texts[COUNTER_SOFTNET],
		      &counters->grids[COUNTER_CPU_TIMES].labels);
	set_text(counters, COUNTER_SOFTNET, NULL);
	set_text(counters, COUNTER_UPTIME, NULL);
}

bool counter_fetch(enum counter_id id, const char *root, char **text, struct error *error)
{
	/* kticks.ko has the same list, with the addresses that the kernel's own may hide. */
	if (id == COUNTER_MODULES) {
		if (!read_small_file(root, "proc/kticks_modules", text, error))
			return false;
		if (*text && **text)
			return true;
		free(*text);
	}
	return read_small_file(root, table[id].name, text, error);
}

static void read_one(struct counters *counters, enum counter_id id, const char *root)
{
	static uint64_t resting_until_ms[COUNTER_COUNT];
	uint64_t began_ms = steady_ms(), took_ms;
	struct error error = { 0 };

	if (counters->is_series && began_ms < resting_until_ms[id])
		return;
	if (table[id].gather)
		table[id].gather(&counters->grids[id], root, counters);
	else if (is_file(id) && !counter_fetch(id, root, &counters->texts[id], &error))
		add_warning(&counters->warnings, WARNING_UNREAD_COUNTER,
			    text_string(&error.message));
	took_ms = steady_ms() - began_ms;
	counters->read_ms[id] = began_ms + took_ms / 2;
	/* These hold the network's lock while they wait for the hardware. */
	if ((id == COUNTER_CARDS || id == COUNTER_STATIONS) && took_ms >= SLOW_READING_MS)
		resting_until_ms[id] = began_ms + took_ms * SLOW_READING_REST;
	error_deinit(&error);
}

/* What counts is read first, and with nothing in between, so that it all covers one stretch. */
static bool is_urgent(enum counter_id id)
{
	return id == COUNTER_UPTIME || id == COUNTER_QDISCS ||
	       (table[id].kind >= COUNTS && is_file(id));
}

/* The list of modules is needed at both ends, to tell which came and left. */
static bool is_needed_at_start(enum counter_id id)
{
	return table[id].kind >= CLEARING || id == COUNTER_MODULES;
}

void counters_read(struct counters *counters, struct instant *when, const char *root,
		   enum counter_scope scope)
{
	bool is_only_start = counters->is_only_start, is_series = counters->is_series;
	uint64_t began_ms = steady_ms();

	counters_deinit(counters);
	counters->is_only_start = is_only_start;
	counters->is_series = is_series;
	for (enum counter_id id = 0; id < COUNTER_COUNT; id++)
		if (table[id].scope <= scope && is_urgent(id))
			read_one(counters, id, root);
	counters->skew_ms = steady_ms() - began_ms;
	counters_parse(counters, when);
	for (enum counter_id id = 0; id < COUNTER_COUNT; id++) {
		if (table[id].scope <= scope && !is_urgent(id) &&
		    (!is_only_start || is_needed_at_start(id)))
			read_one(counters, id, root);
		parse(counters, id);
		if (table[id].kind >= STATISTICS)
			grid_relabel(&counters->grids[id], unless_zero, NULL);
	}
	/* How long it takes to read a copy says nothing about when it was made. */
	if (!is_live_root(root)) {
		memset(counters->read_ms, 0, sizeof counters->read_ms);
		counters->skew_ms = 0;
	}
	if (counters->skew_ms < NOTABLE_SKEW_MS)
		counters->skew_ms = 0;
	when->wall_ms = when->boot_time && when->uptime_ms
				? min_u64(when->boot_time * 1000 + when->uptime_ms, LATEST_TIME_MS)
				: 0;
}

static void scale_to_window(struct grid *gains, uint64_t own_ms, uint64_t window_ms)
{
	if (distance_between(own_ms, window_ms) < NOTABLE_SKEW_MS + window_ms / 200 || own_ms == 0)
		return;
	for (size_t row = 0; row < gains->labels.count; row++)
		for (size_t column = 0; column < gains->rows[row].count; column++)
			gains->rows[row].values[column] =
				scale(gains->rows[row].values[column], window_ms, own_ms);
}

void counters_between(struct counters *window, const struct counters *older,
		      const struct counters *newer)
{
	/* A reading's duration is the uptime at which it was taken. */
	uint64_t elapsed_ms = older->duration_ms ? less(newer->duration_ms, older->duration_ms) : 0;
	uint64_t window_ms = newer->read_ms[COUNTER_UPTIME] - older->read_ms[COUNTER_UPTIME];

	counters_deinit(window);
	for (size_t id = 0; id < COUNTER_COUNT; id++) {
		grid_gain *gain = gain_by_kind[table[id].kind];
		bool is_sparse = table[id].kind >= STATISTICS;
		struct grid *grid = &window->grids[id];

		if (gain)
			grid_between(grid, &older->grids[id], &newer->grids[id], gain, is_sparse,
				     elapsed_ms);
		else
			grid_add(grid, &newer->grids[id]);
		/* Changes of carrier are events, and no rate. */
		if (gain && id != COUNTER_LINKS && older->read_ms[id] && newer->read_ms[id])
			scale_to_window(grid, newer->read_ms[id] - older->read_ms[id], window_ms);
		if (is_sparse)
			grid_relabel(grid, unless_zero, NULL);
		set_text(window, id, newer->texts[id]);
	}
	window->skew_ms = older->skew_ms + newer->skew_ms;
	if (elapsed_ms > 0)
		find_uncounted_time(window, &older->grids[COUNTER_CPU_TIMES],
				    &newer->grids[COUNTER_CPU_TIMES], elapsed_ms);
}

void counters_carry_interfaces(struct grid *gains, struct counters *start, const char *root,
			       uint64_t elapsed_ms)
{
	struct grid *then = &start->grids[COUNTER_INTERFACES], now = { 0 }, gain = { 0 };
	char *text = read_if_there(root, table[COUNTER_INTERFACES].name);

	if (text)
		parse_interfaces(&now, text);
	free(text);
	if (now.labels.count == 0)
		return;
	grid_between(&gain, then, &now, gain_of_interface, false, elapsed_ms);
	grid_add(gains, &gain);
	grid_deinit(&gain);
	grid_deinit(then);
	*then = now;
	/* What is left of the window is no longer the time between its two reads. */
	start->read_ms[COUNTER_INTERFACES] = 0;
}

void counters_add(struct counters *sum, const struct counters *part)
{
	for (enum counter_id id = 0; id < COUNTER_COUNT; id++) {
		if (id == COUNTER_MEMINFO && part->grids[id].labels.count > 0)
			grid_deinit(&sum->grids[id]);
		/* A pid alone does not tell which process a row is about. */
		(id == COUNTER_TASKS ? tasks_add : grid_add)(&sum->grids[id], &part->grids[id]);
		if (part->texts[id] && (table[id].kind != GAUGE ||
					counters_number(part, id) >= counters_number(sum, id)))
			set_text(sum, id, part->texts[id]);
	}
	sum->duration_ms += part->duration_ms;
	sum->skew_ms += part->skew_ms;
}
