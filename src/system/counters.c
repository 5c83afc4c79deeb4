#include "system/counters.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/lines.h"
#include "base/memory.h"
#include "base/parse.h"
#include "system/cpu_load.h"

enum counter_kind {
	GROWING,  /* a window has its gain, and a span the sum */
	CLEARING, /* the same, but each reading starts it from 0 */
	GAUGE,    /* a window has its value at the end, and a span the highest of those */
	SETTING,  /* only the latest matters */
};

struct counter {
	const char *name;
	enum counter_kind kind;
	/* Gives it as text, or NULL where the kernel lacks it. Most are the file of that name. */
	bool (*fetch)(const char *root, const char *name, char **text, struct error *error);
	counter_parser *parse; /* for those that count */
	grid_gain *gain;       /* for those that grow; it knows their width */
};

/* kticks.ko has the same list, with the addresses that the kernel's own may hide. */
static bool fetch_modules(const char *root, const char *name, char **text, struct error *error)
{
	if (!read_small_file(root, "proc/kticks_modules", text, error))
		return false;
	if (*text && **text)
		return true;
	free(*text);
	return read_small_file(root, name, text, error);
}

static const struct counter table[COUNTER_COUNT] = {
	[COUNTER_UPTIME] = { .name = "proc/uptime", .kind = SETTING, .fetch = read_small_file },
	[COUNTER_CPU_TIMES] = { .name = "proc/stat",
				.kind = GROWING,
				.fetch = read_small_file,
				.parse = parse_cpu_times,
				.gain = gain_of_cpu_time },
	[COUNTER_INTERRUPTS] = { .name = "proc/interrupts",
				 .kind = GROWING,
				 .fetch = read_small_file,
				 .parse = parse_per_cpu_counts,
				 .gain = gain_of_counter },
	[COUNTER_SOFTIRQS] = { .name = "proc/softirqs",
			       .kind = GROWING,
			       .fetch = read_small_file,
			       .parse = parse_per_cpu_counts,
			       .gain = gain_of_counter },
	[COUNTER_INTERFACES] = { .name = "proc/net/dev",
				 .kind = GROWING,
				 .fetch = read_small_file,
				 .parse = parse_interfaces,
				 .gain = gain_of_interface },
	[COUNTER_SOFTNET] = { .name = "proc/net/softnet_stat",
			      .kind = GROWING,
			      .fetch = read_small_file,
			      .parse = parse_softnet,
			      .gain = gain_of_counter },
	[COUNTER_DEV_STAT] = { .name = "proc/net/dev_stat",
			       .kind = GROWING,
			       .fetch = read_small_file,
			       .parse = parse_dev_stat,
			       .gain = gain_of_counter },
	[COUNTER_MODULES] = { .name = "proc/modules", .kind = SETTING, .fetch = fetch_modules },
	[COUNTER_CONNTRACK_COUNT] = { .name = "proc/sys/net/netfilter/nf_conntrack_count",
				      .kind = GAUGE,
				      .fetch = read_small_file },
	[COUNTER_CONNTRACK_MAX] = { .name = "proc/sys/net/netfilter/nf_conntrack_max",
				    .kind = SETTING,
				    .fetch = read_small_file },
	[COUNTER_IP_CONNTRACK_COUNT] = { .name = "proc/sys/net/ipv4/netfilter/ip_conntrack_count",
					 .kind = GAUGE,
					 .fetch = read_small_file },
	[COUNTER_IP_CONNTRACK_MAX] = { .name = "proc/sys/net/ipv4/netfilter/ip_conntrack_max",
				       .kind = SETTING,
				       .fetch = read_small_file },
	[COUNTER_MAX_BACKLOG] = { .name = "proc/sys/net/core/netdev_max_backlog",
				  .kind = SETTING,
				  .fetch = read_small_file },
	[COUNTER_BUDGET] = { .name = "proc/sys/net/core/netdev_budget",
			     .kind = SETTING,
			     .fetch = read_small_file },
	[COUNTER_CLOCKSOURCE] = { .name = "sys/devices/system/clocksource/clocksource0/"
					  "current_clocksource",
				  .kind = SETTING,
				  .fetch = read_small_file },
	[COUNTER_NET_PROFILE] = { .name = "proc/net/profile",
				  .kind = CLEARING,
				  .fetch = read_small_file,
				  .parse = parse_net_profile },
};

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
	counters->duration_ms = 0;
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

static void parse(struct counters *counters, size_t id)
{
	if (!table[id].parse || !counters->texts[id])
		return;
	table[id].parse(&counters->grids[id], counters->texts[id],
			&counters->grids[COUNTER_CPU_TIMES].labels);
	set_text(counters, id, NULL);
}

void counters_parse(struct counters *counters, struct instant *when)
{
	when->uptime_ms = counters->duration_ms = number_after(counters->texts[COUNTER_UPTIME], "");
	when->boot_time = number_after(counters->texts[COUNTER_CPU_TIMES], "btime") / 1000;
	set_text(counters, COUNTER_UPTIME, NULL);
	/* First, because it tells the others which CPUs are online. */
	parse(counters, COUNTER_CPU_TIMES);
	for (size_t id = 0; id < COUNTER_COUNT; id++)
		parse(counters, id);
}

bool counter_fetch(enum counter_id id, const char *root, char **text, struct error *error)
{
	return table[id].fetch(root, table[id].name, text, error);
}

void counters_read(struct counters *counters, struct instant *when, const char *root,
		   bool may_clear)
{
	struct error error = { 0 };

	counters_deinit(counters);
	for (enum counter_id id = 0; id < COUNTER_COUNT; id++)
		if ((may_clear || table[id].kind != CLEARING) &&
		    !counter_fetch(id, root, &counters->texts[id], &error))
			add_warning(&counters->warnings, WARNING_UNREAD_COUNTER,
				    text_string(&error.message));
	error_deinit(&error);
	counters_parse(counters, when);
	when->wall_ms = when->boot_time && when->uptime_ms
				? min_u64(when->boot_time * 1000 + when->uptime_ms, LATEST_TIME_MS)
				: 0;
}

void counters_between(struct counters *window, const struct counters *older,
		      const struct counters *newer)
{
	counters_deinit(window);
	for (size_t id = 0; id < COUNTER_COUNT; id++) {
		if (table[id].kind == GROWING)
			grid_between(&window->grids[id], &older->grids[id], &newer->grids[id],
				     table[id].gain);
		else
			grid_add(&window->grids[id], &newer->grids[id]);
		set_text(window, id, newer->texts[id]);
	}
	/* A reading has counted for the uptime. */
	if (older->duration_ms > 0 && newer->duration_ms > older->duration_ms)
		find_uncounted_time(
			&window->grids[COUNTER_CPU_TIMES], &older->grids[COUNTER_CPU_TIMES],
			&newer->grids[COUNTER_CPU_TIMES], newer->duration_ms - older->duration_ms);
}

void counters_add(struct counters *sum, const struct counters *part)
{
	for (enum counter_id id = 0; id < COUNTER_COUNT; id++) {
		grid_add(&sum->grids[id], &part->grids[id]);
		if (part->texts[id] && (table[id].kind != GAUGE ||
					counters_number(part, id) >= counters_number(sum, id)))
			set_text(sum, id, part->texts[id]);
	}
	sum->duration_ms += part->duration_ms;
}
