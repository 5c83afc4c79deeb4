#include "system/cpu_load.h"

#include "base/ratio.h"
#include "system/counter_files.h"

#define ALL_COLUMNS (~0U)

static uint64_t time_in(const struct grid_row *times, unsigned columns)
{
	uint64_t time = 0;

	for (size_t column = 0; column <= CPU_STEAL; column++)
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
	const unsigned kernel = 1U << CPU_SYSTEM | 1U << CPU_IRQ | 1U << CPU_SOFTIRQ;

	return (struct cpu_load){
		.user = share_of(times, user),
		.system = share_of(times, 1U << CPU_SYSTEM),
		.irq = share_of(times, 1U << CPU_IRQ),
		.softirq = share_of(times, 1U << CPU_SOFTIRQ),
		.idle = share_of(times, 1U << CPU_IDLE | 1U << CPU_IOWAIT),
		.steal = share_of(times, 1U << CPU_STEAL),
		.kernel = share_of(times, kernel),
		.busy = share_of(times, user | kernel | 1U << CPU_STEAL),
		.known = time_in(times, ALL_COLUMNS) > 0,
	};
}
