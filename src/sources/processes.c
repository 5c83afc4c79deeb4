#include "sources/processes.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "system/kernel_files.h"

enum { IDLE_PID = 0, KTHREADD_PID = 2, FEWEST_TO_DROP = 256 };

/* The kernel gives this number to the first namespace of process ids on every machine. */
#define FIRST_PID_NAMESPACE "pid:[4026531836]"

void processes_forget(struct processes *processes)
{
	tally_deinit(&processes->pids);
	free(processes->list);
	processes->list = NULL;
}

static struct process *process_with(struct processes *processes, uint32_t pid)
{
	size_t count = processes->pids.count, number = processes->latest;

	if (number >= count || memcmp(processes->pids.entries[number].key, &pid, sizeof pid) != 0)
		number = processes->latest = tally_add(&processes->pids, &pid, sizeof pid, 0);
	if (number == count) {
		processes->list = grow(processes->list, count, sizeof *processes->list);
		processes->list[number] = (struct process){ .is_unread = true };
	}
	return &processes->list[number];
}

static void set_name(struct process *process, const char *name, size_t length)
{
	length = (size_t)min_u64(length, sizeof process->name - 1);
	memcpy(process->name, name, length);
	process->name[length] = '\0';
	process->is_unread = false;
}

/* /proc adds to a kworker's name the work that it did last, which says nothing about a sample. */
static size_t length_without_work(const char *name)
{
	const char *colon = starts_with(name, "kworker/") ? strchr(name, ':') : NULL;

	return colon ? (size_t)(colon - name) + strcspn(colon, "-+") : strlen(name);
}

/* Every kernel has stat, where the name is in parentheses and may hold any byte. */
static void read_name(struct processes *processes, uint32_t pid)
{
	char *path = format_string("%s/proc/%" PRIu32 "/stat", processes->root, pid);
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	char line[128] = "", *start, *end;

	read_some(descriptor, line, sizeof line - 1);
	close(descriptor);
	free(path);
	start = strchr(line, '(');
	end = strrchr(line, ')');
	if (start && end && start < end) {
		*end = '\0';
		set_name(process_with(processes, pid), start + 1, length_without_work(start + 1));
	} else {
		set_name(process_with(processes, pid), "", 0);
		process_ended(processes, pid);
	}
}

static bool scan_entry(void *processes, const char *folder)
{
	uint64_t pid;

	if (parse_decimal(base_name(folder), &pid) && pid < UINT32_MAX)
		read_name(processes, (uint32_t)pid);
	return true;
}

void processes_scan(struct processes *processes)
{
	char *link = path_under(processes->root, "proc/self/ns/pid"), space[32] = "";

	processes->is_in_container =
		readlink(link, space, sizeof space - 1) > 0 && !equal(space, FIRST_PID_NAMESPACE);
	free(link);
	walk_folder(processes->root, "proc", PROCESS_FOLDERS, scan_entry, processes);
}

const char *process_name(struct processes *processes, uint32_t pid)
{
	const struct process *process;

	if (pid == IDLE_PID)
		return processes->is_in_container ? NULL : "swapper";
	/* A process that has been reaped has no number, but runs until the next switch. */
	if (pid == UINT32_MAX)
		return NULL;
	process = process_with(processes, pid);
	if (process->is_unread)
		read_name(processes, pid);
	return process->name[0] ? process->name : NULL;
}

void process_forked(struct processes *processes, uint32_t pid, uint32_t parent)
{
	const struct process *known = process_with(processes, pid);
	struct process child = { .is_unread = true };
	const char *name;

	/* Its exec, on another CPU, can be read first. */
	if (!known->is_unread && !known->ended_in)
		return;
	/* Recent kernels name a new kernel thread without saying so. */
	name = parent == KTHREADD_PID && !processes->is_in_container
		       ? NULL
		       : process_name(processes, parent);
	if (name)
		set_name(&child, name, strlen(name));
	*process_with(processes, pid) = child;
}

void process_renamed(struct processes *processes, uint32_t pid, const char *name)
{
	process_with(processes, pid)->ended_in = 0;
	set_name(process_with(processes, pid), name, strlen(name));
}

void process_ended(struct processes *processes, uint32_t pid)
{
	process_with(processes, pid)->ended_in = processes->round + 1;
}

/* A process is still sampled while it is torn down, so those of the last two rounds stay. */
void processes_end_round(struct processes *processes)
{
	struct processes old = *processes;
	size_t ended = 0;

	processes->round++;
	for (size_t i = 0; i < old.pids.count; i++)
		ended += old.list[i].ended_in != 0;
	if (ended < FEWEST_TO_DROP || ended < old.pids.count / 2)
		return;
	processes->pids = (struct tally){ 0 };
	processes->list = NULL;
	for (size_t i = 0; i < old.pids.count; i++) {
		const uint32_t *pid = old.pids.entries[i].key;

		if (old.list[i].ended_in == 0 || old.list[i].ended_in >= old.round)
			*process_with(processes, *pid) = old.list[i];
	}
	processes_forget(&old);
}
