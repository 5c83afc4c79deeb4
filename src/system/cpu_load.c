#include "system/cpu_load.h"

#include "base/clock.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "system/counter_files.h"

#define ALL_COLUMNS (~0U)
#define SOFTIRQ_COLUMNS (1U << CPU_SOFTIRQ | 1U << CPU_UNCOUNTED)
#define KERNEL_COLUMNS (1U << CPU_SYSTEM | 1U << CPU_IRQ | SOFTIRQ_COLUMNS)

/* The files are not read at one instant, and each column is rounded. */
enum { SLACK_MS = 50, SLACK_PERCENT = 4 };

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
		.steal = share_of(times, 1U << CPU_STEAL),
		.kernel = share_of(times, KERNEL_COLUMNS),
		.busy = share_of(times, user | KERNEL_COLUMNS | 1U << CPU_STEAL),
		.known = time_in(times, ALL_COLUMNS) > 0,
	};
}

uint64_t cpu_kernel_ms(const struct grid_row *times)
{
	return time_in(times, KERNEL_COLUMNS) * USER_HZ_MS;
}

uint64_t cpu_total_ms(const struct grid_row *times)
{
	return time_in(times, ALL_COLUMNS) * USER_HZ_MS;
}

static bool any_column_fell(const struct grid *older, const struct grid *newer, const char *cpu)
{
	size_t then = tally_find_string(&older->labels, cpu),
	       now = tally_find_string(&newer->labels, cpu);

	for (size_t column = 0; column <= CPU_STEAL; column++)
		if (grid_value(newer, now, column) < grid_value(older, then, column))
			return true;
	return false;
}

void find_uncounted_time(struct grid *window, const struct grid *older, const struct grid *newer,
			 uint64_t elapsed_ms)
{
	for (size_t row = 0; row < window->labels.count; row++) {
		struct grid_row *times = &window->rows[row];
		uint64_t counted_ms;

		/* Some hypervisors make it leap, which is no more real than its falling. */
		if (grid_row_value(times, CPU_STEAL) > 2 * (elapsed_ms + SLACK_MS) / USER_HZ_MS)
			times->values[CPU_STEAL] = 0;
		counted_ms = cpu_total_ms(times);
		/* What a column that fell should have gained is anyone's guess. */
		if (times->count <= CPU_SOFTIRQ || counted_ms == 0 ||
		    counted_ms + SLACK_MS + scale(elapsed_ms, SLACK_PERCENT, 100) >= elapsed_ms ||
		    any_column_fell(older, newer, tally_string(&window->labels, row)))
			continue;
		while (times->count < CPU_COLUMNS)
			grid_row_append(times, 0);
		times->values[CPU_UNCOUNTED] = (elapsed_ms - counted_ms) / USER_HZ_MS;
	}
}

void forget_uncounted_time(struct grid *window, const char *cpu)
{
	for (size_t row = 0; row < window->labels.count; row++)
		if (window->rows[row].count > CPU_UNCOUNTED &&
		    (!cpu || equal(cpu, tally_string(&window->labels, row))))
			window->rows[row].values[CPU_UNCOUNTED] = 0;
}
