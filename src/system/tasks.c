#include "system/tasks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/memory.h"
#include "base/parse.h"
#include "system/kernel_files.h"
#include "system/links.h"

/* The fields of /proc/PID/stat, as proc(5) numbers them. */
enum {
	FIRST_AFTER_NAME = 3,
	USER_TIME = 14,
	SYSTEM_TIME,
	CHILDREN_USER,
	CHILDREN_SYSTEM,
	PRIORITY = 18,
	NICE,
	START_TIME = 22,
	MEMORY = 23,
	PROCESSOR = 39
};
#define PACKET_THREADS "napi/* irq/*"

/* A server may have a million. */
enum { MOST_DESCRIPTORS = 20000 };

struct owner_search {
	struct grid *grid;
	const struct counters *before;
	const char *process; /* the folder of the one whose descriptors are being looked at */
	size_t descriptors;
};

static struct task task_of(const char *pid, const struct grid_row *row)
{
	const char *words[TASK_NAME];
	char *copy = grid_row_words(row, words, TASK_NAME);
	struct task task = { pid,
			     after_words(row->description ? row->description : "", TASK_NAME),
			     .is_real_time = equal(words[TASK_NICE], TASK_IN_REAL_TIME),
			     .waiting_ms = grid_row_value(row, TASK_WAITING),
			     .niceness = decimal_or_zero(words[TASK_NICE]),
			     .is_kernel_thread = starts_with(words[TASK_KIND], TASK_OF_THE_KERNEL),
			     .user_ms = grid_row_value(row, TASK_USER) * USER_HZ_MS,
			     .system_ms = grid_row_value(row, TASK_SYSTEM) * USER_HZ_MS,
			     .children_ms = grid_row_value(row, TASK_CHILDREN) * USER_HZ_MS };

	if (strchr(words[TASK_KIND], ':'))
		task.start = decimal_or_zero(strchr(words[TASK_KIND], ':') + 1) + 1;
	snprintf(task.cpu, sizeof task.cpu, "%s", words[TASK_CPU]);
	task.is_packet_thread = task.is_kernel_thread && matches_any(PACKET_THREADS, task.name);
	free(copy);
	return task;
}

struct task *tasks_parse(const struct grid *grid, size_t *count)
{
	struct task *tasks = allocate(grid->labels.count, sizeof *tasks);

	*count = 0;
	for (size_t row = 0; row < grid->labels.count; row++)
		if (grid->rows[row].description)
			tasks[(*count)++] =
				task_of(tally_string(&grid->labels, row), &grid->rows[row]);
	return tasks;
}

bool have_same_start(const struct grid_row *a, const struct grid_row *b)
{
	uint64_t first = task_of("", a).start, second = task_of("", b).start;

	return !first || !second || first == second;
}

/* Boots can repeat an id and a start, so the name must agree too, unless it is a kernel thread's,
 * which changes with its work. */
static bool is_same_process(const struct grid_row *a, const struct grid_row *b)
{
	struct task first = task_of("", a), second = task_of("", b);

	return have_same_start(a, b) && (equal(first.name, second.name) ||
					 (first.is_kernel_thread && second.is_kernel_thread));
}

void tasks_add(struct grid *sum, const struct grid *part)
{
	for (size_t row = 0; row < part->labels.count; row++) {
		const char *pid = tally_string(&part->labels, row);
		const struct grid_row *held = grid_find(sum, pid);
		char *label = NULL;

		if (held && !is_same_process(held, &part->rows[row])) {
			struct task task = task_of(pid, &part->rows[row]);

			label = format_string("%s/%" PRIu64 "/%s", pid, task.start, task.name);
		}
		grid_add_to_row(sum, label ? label : pid, part, row);
		free(label);
	}
}

/* Returns the name, which is in parentheses and may hold any byte, or NULL. */
static const char *split_stat(char *stat, const char **fields)
{
	char *start = stat ? strchr(stat, '(') : NULL, *rest = start ? strrchr(start, ')') : NULL;

	if (!rest)
		return NULL;
	*rest++ = '\0';
	for (size_t i = FIRST_AFTER_NAME; i <= PROCESSOR; i++) {
		const char *word = next_word(&rest);

		fields[i] = word ? word : "-";
	}
	return start + 1;
}

static uint64_t waiting_ms_of(const char *process)
{
	char *statistics = read_if_there(process, "schedstat");
	const char *second = after_words(statistics ? statistics : "", 1);
	uint64_t nanoseconds = 0;

	scan_decimal(&second, &nanoseconds);
	free(statistics);
	return nanoseconds / 1000000;
}

static char *describe_task(const char *name, const char *const *fields)
{
	bool is_real_time = fields[PRIORITY][0] == '-' && fields[PRIORITY][1];

	return format_string("%s %s %s:%s %s", is_real_time ? TASK_IN_REAL_TIME : fields[NICE],
			     fields[PROCESSOR],
			     equal(fields[MEMORY], "0") ? TASK_OF_THE_KERNEL : "u",
			     fields[START_TIME], name);
}

static bool add_task(void *grid, const char *process)
{
	char *stat = read_if_there(process, "stat");
	const char *fields[PROCESSOR + 1], *name = split_stat(stat, fields);

	if (name) {
		uint64_t user = decimal_or_zero(fields[USER_TIME]);
		uint64_t system = decimal_or_zero(fields[SYSTEM_TIME]);
		uint64_t children = decimal_or_zero(fields[CHILDREN_USER]) +
				    decimal_or_zero(fields[CHILDREN_SYSTEM]);
		uint64_t waiting = matches_any(PACKET_THREADS, name) ? waiting_ms_of(process) : 0;

		grid_add_number(grid, PRESENCE_ROW, 0, NULL);
		/* Most kernel threads have never run for a tick, and such rows are not kept. */
		if (user || system || children || waiting)
			grid_add_numbers(grid, base_name(process),
					 (uint64_t[]){ user, system, children, waiting },
					 TASK_WAITING + (waiting > 0), describe_task(name, fields));
	}
	free(stat);
	return true;
}

void gather_tasks(struct grid *grid, const char *root, const struct counters *before)
{
	(void)before;
	walk_folder(root, "proc", PROCESS_FOLDERS, add_task, grid);
}

static const enum counter_id socket_counters[] = { COUNTER_UDP, COUNTER_UDP6, COUNTER_RAW,
						   COUNTER_PACKET_SOCKETS };

static void add_owner(const struct owner_search *search, const char *label)
{
	char *stat = read_if_there(search->process, "stat");
	const char *fields[PROCESSOR + 1];

	grid_add_number(search->grid, label, 0, split_stat(stat, fields));
	free(stat);
}

static void add_tun_owner(const struct owner_search *search, const char *descriptor)
{
	char *folder = path_under(search->process, "fdinfo");
	char *info = read_if_there(folder, descriptor),
	     *cursor = info ? strstr(info, "iff:") : NULL;
	const char *name = cursor && next_word(&cursor) ? next_word(&cursor) : NULL;

	if (name)
		add_owner(search, name);
	free(info);
	free(folder);
}

static bool look_at_descriptor(void *context, const char *link)
{
	struct owner_search *search = context;
	char target[32] = "", *inode = target + strlen("socket:[");

	if (readlink(link, target, sizeof target - 1) > 0 && equal(target, "/dev/net/tun"))
		add_tun_owner(search, base_name(link));
	inode[strcspn(inode, "]")] = '\0';
	for (size_t i = 0; i < COUNT_OF(socket_counters) && starts_with(target, "socket:["); i++)
		if (grid_find(&search->before->grids[socket_counters[i]], inode))
			add_owner(search, inode);
	return ++search->descriptors < MOST_DESCRIPTORS;
}

static bool look_at_process(void *context, const char *process)
{
	struct owner_search *search = context;

	search->process = process;
	walk_folder(process, "fd", "*", look_at_descriptor, search);
	return search->descriptors < MOST_DESCRIPTORS;
}

void gather_owners(struct grid *grid, const char *root, const struct counters *before)
{
	struct owner_search search = { .grid = grid, .before = before };
	const struct grid *links = &before->grids[COUNTER_LINKS];
	bool has_any = false;

	for (size_t i = 0; i < COUNT_OF(socket_counters); i++)
		has_any |= before->grids[socket_counters[i]].labels.count > 1;
	for (size_t row = 0; row < links->labels.count; row++) {
		const char *words[LINK_WORDS];
		char *copy = grid_row_words(&links->rows[row], words, LINK_WORDS);

		has_any |= words[LINK_TUN_FLAGS][0] != '\0';
		free(copy);
	}
	if (has_any)
		walk_folder(root, "proc", PROCESS_FOLDERS, look_at_process, &search);
}
