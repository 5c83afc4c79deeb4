#include "system/cpu_load.h"

#include "base/parse.h"

#define ALL_COLUMNS (~0U)
#define SOFTIRQ_COLUMNS (1U << CPU_SOFTIRQ | 1U << CPU_UNCOUNTED)
#define KERNEL_COLUMNS (1U << CPU_SYSTEM | 1U << CPU_IRQ | SOFTIRQ_COLUMNS)

/* The files are not read at one instant, and each column is rounded. */
enum { SLACK_MS = 50, SLACK_PERCENT = 4 };
/* Work that lasts a tick is counted, and so is that of a CPU that is hardly ever idle. */
enum { LONGEST_TICK_MS = 10, MOST_UNCOUNTED_PERCENT = 90 };
/* In tenths of a percent. */
enum { QUIET = 5 };

static uint64_t time_in(const struct grid_row *times, unsigned columns)
{
	uint64_t time = 0;

	for (size_t column = 0; column < CPU_COLUMNS; column++)
		time += columns >> column & 1 ? grid_row_value(times, column) : 0;
	return time;
}

static unsigned share_of(const struct grid_row *times, unsigned columns)
{
	return (unsigned)min_u64(scale(time_in(times, columns), 1000, time_in(times, ALL_COLUMNS)),
				 1000);
}

struct cpu_load cpu_load_of(const struct grid_row *times)
{
	const unsigned user = 1U << CPU_USER | 1U << CPU_NICE;

	return (struct cpu_load){
		.user = share_of(times, user),
		.system = share_of(times, 1U << CPU_SYSTEM),
		.irq = share_of(times, 1U << CPU_IRQ),
		.softirq = share_of(times, SOFTIRQ_COLUMNS),
		.uncounted = share_of(times, 1U << CPU_UNCOUNTED),
		.idle = share_of(times, 1U << CPU_IDLE | 1U << CPU_IOWAIT),
		.iowait = share_of(times, 1U << CPU_IOWAIT),
		.steal = share_of(times, 1U << CPU_STEAL),
		.kernel = share_of(times, KERNEL_COLUMNS),
		.busy = share_of(times, user | KERNEL_COLUMNS | 1U << CPU_STEAL),
		.known = time_in(times, ALL_COLUMNS) > 0,
	};
}

struct cpu_load busiest_cpu_load(const struct grid *cpus)
{
	struct cpu_load busiest = { 0 };

	for (size_t row = 0; row < cpus->labels.count; row++) {
		struct cpu_load load = cpu_load_of(&cpus->rows[row]);

		if (!busiest.known || load.busy > busiest.busy)
			busiest = load;
	}
	return busiest;
}

uint64_t cpu_kernel_ms(const struct grid_row *times)
{
	return time_in(times, KERNEL_COLUMNS) * USER_HZ_MS;
}

uint64_t cpu_total_ms(const struct grid_row *times)
{
	return time_in(times, ALL_COLUMNS) * USER_HZ_MS;
}

static bool any_column_fell(const struct grid_row *then, const struct grid_row *now)
{
	for (size_t column = 0; column <= CPU_STEAL; column++)
		if (grid_row_value(now, column) < grid_row_value(then, column))
			return true;
	return false;
}

static bool is_notable(uint64_t gap_ms, uint64_t elapsed_ms)
{
	return gap_ms > SLACK_MS + scale(elapsed_ms, SLACK_PERCENT, 100);
}

/* Such work takes interrupts. UINT64_MAX if nothing counts them. */
static uint64_t longest_uncounted_ms(const struct counters *window)
{
	const struct grid *interfaces = &window->grids[COUNTER_INTERFACES];
	uint64_t events =
		grid_column_sum(interfaces, RX_PACKETS) + grid_column_sum(interfaces, TX_PACKETS);
	bool is_known = interfaces->labels.count > 0;

	for (size_t id = COUNTER_INTERRUPTS; id <= COUNTER_SOFTIRQS; id++) {
		for (size_t row = 0; row < window->grids[id].labels.count; row++)
			events += grid_row_sum(&window->grids[id], row);
		is_known |= window->grids[id].labels.count > 0;
	}
	return is_known ? scale(events, LONGEST_TICK_MS, 1) : UINT64_MAX;
}

/*
 * A suspension takes the same time from every CPU. That is what the time was if interrupts were too
 * few to fill it, or if one of several CPUs lacks it though its ticks hardly ever found it in one.
 */
static uint64_t suspended_ms(const struct counters *window, uint64_t elapsed_ms)
{
	const struct grid *cpus = &window->grids[COUNTER_CPU_TIMES];
	uint64_t common_ms = cpus->labels.count > 0 ? elapsed_ms : 0;
	bool has_quiet_cpu = false, is_suspension;

	for (size_t row = 0; row < cpus->labels.count; row++) {
		struct cpu_load load = cpu_load_of(&cpus->rows[row]);
		uint64_t missing_ms = less(elapsed_ms, cpu_total_ms(&cpus->rows[row]));

		common_ms = min_u64(common_ms, load.known ? missing_ms : 0);
		has_quiet_cpu |= cpus->labels.count > 1 && load.irq + load.softirq < QUIET;
	}
	is_suspension = has_quiet_cpu || common_ms > longest_uncounted_ms(window) ||
			percent_of(common_ms, elapsed_ms) > MOST_UNCOUNTED_PERCENT;
	return is_suspension && is_notable(common_ms, elapsed_ms) ? common_ms : 0;
}

void find_uncounted_time(struct counters *window, const struct grid *older,
			 const struct grid *newer, uint64_t elapsed_ms)
{
	struct grid *cpus = &window->grids[COUNTER_CPU_TIMES];
	uint64_t awake_ms;

	/* Some hypervisors make it leap, which is no more real than its falling. */
	for (size_t row = 0; row < cpus->labels.count; row++)
		if (grid_value(cpus, row, CPU_STEAL) > 2 * (elapsed_ms + SLACK_MS) / USER_HZ_MS)
			cpus->rows[row].values[CPU_STEAL] = 0;
	awake_ms = elapsed_ms - suspended_ms(window, elapsed_ms);
	if (awake_ms + SHORTEST_SUSPENSION_MS <= elapsed_ms)
		add_warning(&window->warnings, WARNING_SUSPENDED, NULL);
	for (size_t row = 0; row < cpus->labels.count; row++) {
		const char *cpu = tally_string(&cpus->labels, row);
		struct grid_row *times = &cpus->rows[row];
		uint64_t gap_ms = less(awake_ms, cpu_total_ms(times));

		/* What a column that fell should have gained is anyone's guess. */
		if (times->count <= CPU_SOFTIRQ || !is_notable(gap_ms, awake_ms) ||
		    percent_of(gap_ms, awake_ms) > MOST_UNCOUNTED_PERCENT ||
		    any_column_fell(grid_find(older, cpu), grid_find(newer, cpu)))
			continue;
		while (times->count < CPU_COLUMNS)
			grid_row_append(times, 0);
		times->values[CPU_UNCOUNTED] = gap_ms / USER_HZ_MS;
	}
}

void forget_uncounted_time(struct grid *window, const char *cpu)
{
	for (size_t row = 0; row < window->labels.count; row++)
		if (window->rows[row].count > CPU_UNCOUNTED &&
		    (!cpu || equal(cpu, tally_string(&window->labels, row))))
			window->rows[row].values[CPU_UNCOUNTED] = 0;
}
