/* What /proc says about each process. Command lines are never read. */
#ifndef KTICKS_SYSTEM_TASKS_H
#define KTICKS_SYSTEM_TASKS_H

#include "system/counters.h"

/* A row's label is the process id. These are its numbers, in the unit of /proc/stat, */
enum {
	TASK_USER,
	TASK_SYSTEM,
	TASK_CHILDREN,
	TASK_WAITING /* in ms, and only of a packet thread */
};
/*
 * and these the words of its description. The name comes last, since it may have spaces. The kind
 * may be followed by a colon and the time at which the process started.
 */
enum { TASK_NICE, TASK_CPU, TASK_KIND, TASK_NAME };

#define TASK_OF_THE_KERNEL "k"
/* In place of the nice value. */
#define TASK_IN_REAL_TIME "rt"

/* Borrows from the row. */
struct task {
	const char *pid, *name;
	char cpu[8];       /* the label of the one where it last ran */
	uint64_t niceness; /* 0 where that is negative */
	bool is_kernel_thread, is_packet_thread, is_real_time;
	uint64_t start; /* since boot, plus one; 0 if not known */
	uint64_t user_ms, system_ms, children_ms, waiting_ms;
};

/* The caller frees the array. */
struct task *tasks_parse(const struct grid *grid, size_t *count);

/* False if the rows, which have one process id, are known to be of two processes. */
bool have_same_start(const struct grid_row *a, const struct grid_row *b);
/* The same as grid_add(), but a process whose id an earlier one had gets a row of its own. */
void tasks_add(struct grid *sum, const struct grid *part);

counter_gatherer gather_tasks;
/*
 * A row for each tun device, by its name, and for each socket in the counters before it, by its
 * inode. The description is the name of a process that has it open.
 */
counter_gatherer gather_owners;

#endif
