/*
 * The name of each process, followed through forks and execs, so that one which is gone by the
 * time its samples are read still has it. Only the kernel's own short names are read, never
 * command lines. Zero it, and set `root`.
 */
#ifndef KTICKS_SOURCES_PROCESSES_H
#define KTICKS_SOURCES_PROCESSES_H

#include "base/tally.h"

#define PROCESS_NAME_BYTES 16

struct process {
	char name[PROCESS_NAME_BYTES]; /* "" if not known */
	bool is_unread;                /* the name must come from /proc */
	uint32_t ended_in;             /* the round, counting from 1; 0 while it lives */
};

struct processes {
	const char *root;
	bool is_in_container; /* where every process outside has the number 0 */
	struct tally pids;    /* numbered as `list` */
	struct process *list;
	size_t latest; /* the number that was asked for last */
	uint32_t round;
};

/* Also for when events were lost: from then on, names are read from /proc again. */
void processes_forget(struct processes *processes);
/* Learns those that are running now. */
void processes_scan(struct processes *processes);

/* Events, in the order in which they happened. */
void process_forked(struct processes *processes, uint32_t pid, uint32_t parent);
void process_renamed(struct processes *processes, uint32_t pid, const char *name);
void process_ended(struct processes *processes, uint32_t pid);
/* Call this after each batch of events. It drops processes that are long gone. */
void processes_end_round(struct processes *processes);

/* NULL if it is not known. Valid until the next call of any of these. */
const char *process_name(struct processes *processes, uint32_t pid);

#endif
