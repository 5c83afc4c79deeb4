#include "triage/metrics.h"

#include <string.h>

#include "base/parse.h"
#include "base/ratio.h"
#include "system/interrupts.h"

static bool convert_to_rate(const struct traffic *traffic, uint64_t *count)
{
	*count = scale(*count, 1000000, traffic->duration_ms);
	return traffic->duration_ms > 0;
}

/* eth0 also stands for its queues, such as eth0-TxRx-1 and i40e-eth0-0, but not for eth01. */
static bool names_device(const char *devices, const char *device)
{
	for (const char *at = strstr(devices, device); at && *at; at = strstr(at + 1, device))
		if ((at == devices || strchr(" -", at[-1])) && strchr(",-:@", at[strlen(device)]))
			return true;
	return false;
}

/* The busiest device line, or the sum of the lines that `name` picks. */
static bool measure_interrupts(const struct traffic *traffic, const char *name, uint64_t *count)
{
	const struct grid *lines = traffic->interrupts;
	bool found = !name && lines->labels.count > 0;

	for (size_t row = 0; row < lines->labels.count; row++) {
		if (!name && is_device_interrupt(traffic->interrupts, row)) {
			*count = max_u64(*count, grid_row_sum(lines, row));
		} else if (name && (equal(name, tally_string(&lines->labels, row)) ||
				    (name[strspn(name, "0123456789")] &&
				     names_device(interrupt_devices(lines, row), name)))) {
			*count += grid_row_sum(lines, row);
			found = true;
		}
	}
	return found && convert_to_rate(traffic, count);
}

/* Backlog drops are usually counted against an interface too, so the two are not added. */
static bool measure_drops(const struct traffic *traffic, const char *name, uint64_t *count)
{
	bool found = !name && traffic->has_softnet;

	for (size_t i = 0; i < traffic->network.names.count; i++) {
		const struct link *link = &traffic->network.links[i];

		if (!name || equal(name, link->name)) {
			*count +=
				(name ? link_drops(link)
				      : link->own.received + link->own.sent + link->own.overruns) +
				link_qdisc_drops(link);
			found = true;
		}
	}
	if (!name)
		*count = max_u64(*count, traffic->backlog_drops);
	return found && convert_to_rate(traffic, count);
}

static bool measure_softirq(const struct traffic *traffic, const char *name, uint64_t *value)
{
	bool found = false;

	(void)name;
	for (size_t row = 0; row < traffic->cpu_count; row++) {
		struct cpu_load load = traffic->cpus[row].load;

		found |= load.known && traffic->cpu_times->rows[row].count > CPU_SOFTIRQ;
		*value = max_u64(*value, load.softirq * UINT64_C(100));
	}
	return found;
}

static bool measure_longest_stall(const struct traffic *traffic, const char *name, uint64_t *value)
{
	(void)name;
	*value = scale(traffic->stall_ms, 1000, 1);
	return traffic->stall_ms != NOT_MEASURED;
}

static const struct metric {
	const char *patterns, *usage, *help;
	/* `argument` may be NULL, and *value starts at 0. */
	bool (*measure)(const struct traffic *traffic, const char *argument, uint64_t *value);
} metrics[] = {
	{ "irq irq:*", "irq[:NAME]", "per second, on the busiest line, or a line or device",
	  measure_interrupts },
	{ "drops drops:*", "drops[:INTERFACE]", "per second, on all interfaces or on one",
	  measure_drops },
	{ "softirq", "softirq", "percent of the busiest CPU", measure_softirq },
	{ "stall", "stall", "the longest, in milliseconds", measure_longest_stall },
};

static const struct metric *find_metric(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(metrics); i++)
		if (matches_any(metrics[i].patterns, name))
			return &metrics[i];
	return NULL;
}

bool is_metric(const char *name)
{
	return find_metric(name) != NULL;
}

bool measure_metric(const struct traffic *traffic, const char *name, uint64_t *value)
{
	const char *colon = strchr(name, ':');

	*value = 0;
	return find_metric(name)->measure(traffic, colon ? colon + 1 : NULL, value);
}

char *list_metrics(void)
{
	struct text list = { 0 };

	text_add(&list, metrics[0].usage);
	for (size_t i = 1; i < COUNT_OF(metrics); i++)
		text_printf(&list, i + 1 < COUNT_OF(metrics) ? ", %s" : " or %s", metrics[i].usage);
	return text_release(&list);
}

void explain_metrics(struct text *help)
{
	text_add(help, "\nMetrics:\n");
	for (size_t i = 0; i < COUNT_OF(metrics); i++)
		text_printf(help, "  %-24s%s\n", metrics[i].usage, metrics[i].help);
}
