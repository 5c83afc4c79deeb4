/* How CPUs spent their time, from /proc/stat. */
#ifndef KTICKS_SYSTEM_CPU_LOAD_H
#define KTICKS_SYSTEM_CPU_LOAD_H

#include "system/grid.h"

/* In tenths of a percent of the time. */
struct cpu_load {
	unsigned user, system, irq, softirq, idle, steal;
	unsigned kernel, busy;
	bool known;
};

/* `times` is a row of COUNTER_CPU_TIMES, or the sum of several. */
struct cpu_load cpu_load_of(const struct grid_row *times);

#endif
