/* How CPUs spent their time, from /proc/stat. */
#ifndef KTICKS_SYSTEM_CPU_LOAD_H
#define KTICKS_SYSTEM_CPU_LOAD_H

#include "system/counters.h"

/* A shorter gap is no sign of one. */
#define SHORTEST_SUSPENSION_MS 1000

/* In tenths of a percent of a CPU: where verdicts change. */
enum { LOADED = 500, SATURATED = 800 };

/* In tenths of a percent of the time. */
struct cpu_load {
	unsigned user, system, irq, softirq, idle, steal;
	unsigned iowait;    /* it is part of `idle` too */
	unsigned uncounted; /* it is part of `softirq` too */
	unsigned kernel, busy;
	bool known;
};

/* `times` is a row of COUNTER_CPU_TIMES, or the sum of several. */
struct cpu_load cpu_load_of(const struct grid_row *times);
/* Not known if there is none. */
struct cpu_load busiest_cpu_load(const struct grid *cpus);
/* The time in the kernel, and in all the columns. */
uint64_t cpu_kernel_ms(const struct grid_row *times);
uint64_t cpu_total_ms(const struct grid_row *times);

/*
 * A tickless kernel counts idle time exactly, and the rest only at ticks. Interrupts that find the
 * CPU idle, and their softirqs, come between ticks and so land in no column. This gives a window's
 * rows that time as CPU_UNCOUNTED, apart from any for which the machine or a CPU was not running.
 */
void find_uncounted_time(struct counters *window, const struct grid *older,
			 const struct grid *newer, uint64_t elapsed_ms);
/* For time that is known to have gone elsewhere. `cpu` is a row's label, or NULL for all. */
void forget_uncounted_time(struct grid *window, const char *cpu);

#endif
