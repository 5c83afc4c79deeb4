#include "profile/blame.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parse.h"
#include "profile/attribute.h"
#include "system/cpu_load.h"
#include "system/stalls.h"
#include "system/tasks.h"

/*
 * One that does not come again must be this long. So must one in the image: on an idle guest, a
 * busy host holds up whichever of the kernel's threads wakes, and so the same place each time.
 */
#define SHORTEST_LONE_MS 40
/* In tenths of a percent of a CPU: where most moments are the kernel's. */
enum { BUSY = 400 };

/* They wait or unlock for their caller. */
#define HELPERS                                                                             \
	"*delay* *spin_*lock* *irq_restore* *irqrestore* ktime_get* read_tsc *clock_read* " \
	"*_serial_in"

/* The holdups of one kind and one CPU that have one culprit. */
struct series {
	struct holdup longest;
	struct function culprit; /* its name is NULL in user mode */
	bool is_in_module;
	uint64_t count, total_ms, last_ms, shortest_step_ms, longest_step_ms;
};

struct court {
	const struct profile *profile;
	const struct holdups *holdups;
	struct task *tasks;
	size_t task_count;
};

/* The nearest frame that is in a module, or else the nearest that does not merely help. */
static struct function find_culprit(const struct symbols *symbols, const struct holdup *holdup)
{
	struct function culprit = { 0 };

	for (size_t i = 0; i < HOLDUP_FRAMES && holdup->frames[i]; i++) {
		uint64_t address = holdup->frames[i] - (i > 0);
		struct function function = function_at(symbols, address);

		function.address = function_is_nameless(&function) ? address : 0;
		if (function_is_in_module(&function))
			return function;
		if (!culprit.name || matches_any(HELPERS, culprit.name))
			culprit = function;
	}
	return culprit;
}

/* The packet threads must have waited about as long as the CPU was held, and not far longer. */
static bool kept_threads_waiting(const struct court *court, const struct series *series)
{
	const struct holdup *holdup = &series->longest;
	bool did_wait = false;

	for (const struct task *task = court->tasks; task < court->tasks + court->task_count;
	     task++) {
		/* In user mode only a real-time task can do that. */
		if (!series->culprit.name && holdup->kind == HOLDS_THREADS &&
		    equal(task->name, holdup->process) && !task->is_real_time)
			return false;
		if (!task->is_packet_thread ||
		    (holdup->kind != HOLDS_US && decimal_or_zero(task->cpu) != holdup->cpu))
			continue;
		did_wait |= task->waiting_ms
				    ? task->waiting_ms >= series->total_ms * 2 / 5 &&
					      task->waiting_ms <= series->total_ms * 3
				    : holdup->kind == HOLDS_IN_REAL_TIME && !task->is_real_time;
	}
	return did_wait;
}

/* A host stops its guest anywhere and for any time. Code that holds interrupts off ends at one
 * place. */
static bool held_interrupts_off(const struct court *court, const struct series *series,
				struct cpu_load load)
{
	const struct holdup *holdup = &series->longest;
	bool is_idle = matches_any("swapper*", holdup->process);
	uint64_t alike = 0;

	for (size_t i = 0; i < court->holdups->count; i++)
		alike += court->holdups->list[i].kind == HOLDS_INTERRUPTS &&
			 court->holdups->list[i].length_ms >= holdup->length_ms / 2;
	if (!series->culprit.name || (is_idle && !series->is_in_module) ||
	    scale(court->profile->facts.duration_ms, load.steal, 1000) > series->total_ms / 2 ||
	    series->total_ms < series->count * holdup->length_ms * 3 / 4)
		return false;
	if (series->count == 1)
		return alike == 1 && series->is_in_module && !is_idle && load.kernel < BUSY;
	return series->count > alike / 2 &&
	       series->count > (is_idle || load.kernel >= BUSY ? 2U : 1U);
}

static bool is_stall(const struct court *court, const struct series *series)
{
	const struct holdup *holdup = &series->longest;
	const struct grid *cpus = &court->profile->counters.grids[COUNTER_CPU_TIMES];
	bool is_in_image = series->culprit.name && !series->is_in_module;
	size_t row = tally_find_string(&cpus->labels, fixed_point(holdup->cpu, 0).text);
	struct cpu_load load =
		row == NOT_FOUND ? (struct cpu_load){ 0 } : cpu_load_of(&cpus->rows[row]);

	if (load.kernel >= SATURATED || starts_with(holdup->process, "kticks") ||
	    ((series->count == 1 || is_in_image) && holdup->length_ms < SHORTEST_LONE_MS))
		return false;
	if (holdup->kind == HOLDS_INTERRUPTS)
		return held_interrupts_off(court, series, load);
	return holdup->kind == HOLDS_SOFTIRQS || kept_threads_waiting(court, series);
}

/* The column is STALL_MS or PAUSE_MS. */
static void add_row(struct grid *grid, const struct series *series, size_t column)
{
	const struct holdup *holdup = &series->longest;
	uint64_t least = series->shortest_step_ms, most = series->longest_step_ms;
	uint64_t period_ms = series->count > 1 && most - most / 5 <= least ? (least + most) / 2 : 0;
	char *label = format_string("%" PRIu32 "/%" PRIu64, holdup->cpu, holdup->start_ms),
	     *address = format_string("%" PRIx64, series->culprit.address);
	char *description = describe_stall((const char *[]){
		holdup_names[holdup->kind],
		holdup->kind == HOLDS_US ? "" : fixed_point(holdup->cpu, 0).text,
		fixed_point(series->count, 0).text, fixed_point(period_ms, 0).text, address,
		series->culprit.module, series->culprit.name, holdup->process });
	uint64_t numbers[] = { 0, 0 };

	numbers[column] = holdup->length_ms;
	grid_add_numbers(grid, label, numbers, COUNT_OF(numbers), description);
	free(address);
	free(label);
}

static int compare_starts(const void *left, const void *right)
{
	return compare_u64(((const struct holdup *)left)->start_ms,
			   ((const struct holdup *)right)->start_ms);
}

/* The series are numbered as the keys. Holdups must come in the order of their starts. */
static void add_to_series(struct series *all, struct tally *keys, const struct holdup *holdup,
			  struct function culprit)
{
	char *key =
		format_string("%d %" PRIu32 " %s %" PRIx64, (int)holdup->kind, holdup->cpu,
			      culprit.name ? culprit.name : holdup->process, culprit.address >> 10);
	struct series *series = &all[tally_add_string(keys, key, 0)];
	uint64_t step_ms = less(holdup->start_ms, series->last_ms);

	if (series->count++ == 0) {
		series->culprit = culprit;
		series->is_in_module = culprit.name && function_is_in_module(&culprit);
		series->shortest_step_ms = UINT64_MAX;
	} else {
		series->shortest_step_ms = min_u64(series->shortest_step_ms, step_ms);
		series->longest_step_ms = max_u64(series->longest_step_ms, step_ms);
	}
	if (holdup->length_ms > series->longest.length_ms)
		series->longest = *holdup;
	series->total_ms += holdup->length_ms;
	series->last_ms = holdup->start_ms;
	free(key);
}

void blame_holdups(struct profile *profile, const struct holdups *holdups,
		   const struct symbols *symbols)
{
	struct grid *grid = &profile->counters.grids[COUNTER_STALLS];
	struct series *all = allocate(holdups->count, sizeof *all), *pause = NULL;
	struct court court = { profile, .holdups = holdups };
	struct tally keys = { 0 };

	court.tasks = tasks_parse(&profile->counters.grids[COUNTER_TASKS], &court.task_count);
	if (holdups->sought)
		grid_add_number(grid,
				holdups->sought & 1U << HOLDS_SOFTIRQS     ? PRESENCE_ROW
				: holdups->sought & 1U << HOLDS_INTERRUPTS ? ONLY_GAPS_ROW
									   : ONLY_OURS_ROW,
				0, NULL);
	sort(holdups->list, holdups->count, sizeof *holdups->list, compare_starts);
	for (size_t i = 0; i < holdups->count; i++)
		add_to_series(all, &keys, &holdups->list[i],
			      find_culprit(symbols, &holdups->list[i]));
	for (struct series *series = all; series < all + keys.count; series++) {
		if (is_stall(&court, series))
			add_row(grid, series, STALL_MS);
		else if (series->longest.kind >= HOLDS_INTERRUPTS &&
			 series->longest.length_ms >=
				 (pause ? pause->longest.length_ms : SHORTEST_LONE_MS))
			pause = series;
	}
	/* Whatever ran when a pause ended is not to blame for it. */
	if (pause) {
		pause->culprit = (struct function){ 0 };
		pause->longest.process[0] = '\0';
		add_row(grid, pause, PAUSE_MS);
	}
	tally_deinit(&keys);
	free(court.tasks);
	free(all);
}
