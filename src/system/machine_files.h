/* What the kernel says of its clocks and its memory, and the firmware of itself. */
#ifndef KTICKS_SYSTEM_MACHINE_FILES_H
#define KTICKS_SYSTEM_MACHINE_FILES_H

#include "system/counters.h"

/* A row for each cpufreq policy. Its numbers are the time, and the time multiplied by the MHz.
 * These are its words, in kHz. */
enum { CLOCK_NOW, CLOCK_ALLOWED, CLOCK_HIGHEST, CLOCK_GOVERNOR, CLOCK_WORDS };
counter_gatherer gather_clocks;
/* A row for each cooling device that is slowing a CPU down. */
counter_gatherer gather_cooling;

/* Only the rows of /proc/vmstat and /proc/meminfo that tell of a shortage. */
counter_parser parse_memory;

/*
 * What the kernel has logged since the last reading: a row for each process that was killed for
 * want of memory, with this and its name, and one for failed allocations.
 */
#define KILLED_ROW "killed "
#define FAILED_ALLOCATIONS_ROW "failed"
counter_gatherer gather_kernel_log;
/* One record of /dev/kmsg. */
void parse_kernel_message(struct grid *grid, const char *record);

/* The rows "firmware" and "board", each with its description. */
counter_gatherer gather_firmware;

#endif
