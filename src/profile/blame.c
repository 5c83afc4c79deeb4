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
	uint64_t count, total_ms, last_ms, shortest_step_ms, longest_step_ms;
};

struct court {
	const struct profile *profile;
	const struct holdups *holdups;
	struct task *tasks;
	size_t task_count;
};

/* The nearest frame that is in a module, or else the nearest that does not merely help. */
static struct function find_culprit(struct profile *places, const struct symbols *symbols,
				    const struct holdup *holdup)
{
	struct function culprit = { .address = holdup->frames[0] };

	for (size_t i = 0; i < HOLDUP_FRAMES && holdup->frames[i]; i++) {
		struct function function = { UNKNOWN_FUNCTION, .module = KERNEL_MODULE };
		struct spot spot;

		if (profile_place(places, symbols, holdup->frames[i] - (i > 0), 1, &spot))
			function = places->functions[spot.function];
		function.address =
			function_is_nameless(&function) ? holdup->frames[i] - (i > 0) : 0;
		if (function_is_in_module(&function))
			return function;
		if (!culprit.name || matches_any(HELPERS, culprit.name))
			culprit = function;
	}
	return culprit;
}

static void add_to_series(struct series *series, const struct holdup *holdup)
{
	uint64_t step_ms = less(holdup->start_ms, series->last_ms);

	if (series->count++ > 0) {
		series->shortest_step_ms = min_u64(series->shortest_step_ms, step_ms);
		series->longest_step_ms = max_u64(series->longest_step_ms, step_ms);
	}
	if (holdup->length_ms > series->longest.length_ms)
		series->longest = *holdup;
	series->total_ms += holdup->length_ms;
	series->last_ms = holdup->start_ms;
}

/* The packet threads must have waited about as long as the CPU was held, and not far longer. */
static bool kept_threads_waiting(const struct court *court, const struct series *series)
{
	const struct holdup *holdup = &series->longest;
	bool did_wait = false;

	for (const struct task *task = court->tasks;
	     task && task < court->tasks + court->task_count; task++) {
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
	bool is_in_module = series->culprit.name && function_is_in_module(&series->culprit);
	bool is_idle = matches_any("swapper*", holdup->process);
	uint64_t alike = 0;

	for (size_t i = 0; i < court->holdups->count; i++)
		alike += court->holdups->list[i].kind == HOLDS_INTERRUPTS &&
			 court->holdups->list[i].length_ms >= holdup->length_ms / 2;
	if (!series->culprit.name || (is_idle && !is_in_module) ||
	    scale(court->profile->facts.duration_ms, load.steal, 1000) > series->total_ms / 2 ||
	    series->total_ms < series->count * holdup->length_ms * 3 / 4)
		return false;
	if (series->count == 1)
		return alike == 1 && is_in_module && !is_idle && load.kernel < BUSY;
	return series->count > alike / 2 &&
	       series->count > (is_idle || load.kernel >= BUSY ? 2U : 1U);
}

static bool is_stall(const struct court *court, const struct series *series)
{
	const struct holdup *holdup = &series->longest;
	const struct grid *cpus = &court->profile->counters.grids[COUNTER_CPU_TIMES];
	bool is_in_image = series->culprit.name && !function_is_in_module(&series->culprit);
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

static void add_row(struct grid *grid, const struct series *series, bool is_stall)
{
	const struct holdup *holdup = &series->longest;
	bool is_steady =
		series->longest_step_ms - series->longest_step_ms / 5 <= series->shortest_step_ms;
	char *label = format_string("%" PRIu32 "/%" PRIu64, holdup->cpu, holdup->start_ms),
	     *address = format_string("%" PRIx64, is_stall ? series->culprit.address : 0);
	uint64_t numbers[] = { 0, 0 };

	numbers[is_stall ? STALL_MS : PAUSE_MS] = holdup->length_ms;
	grid_add_numbers(
		grid, label, numbers, COUNT_OF(numbers),
		describe_stall((const char *[]){
			holdup_names[holdup->kind],
			holdup->kind == HOLDS_US ? "" : fixed_point(holdup->cpu, 0).text,
			fixed_point(series->count, 0).text,
			fixed_point(series->count > 1 && is_steady
					    ? (series->shortest_step_ms + series->longest_step_ms) /
						      2
					    : 0,
				    0)
				.text,
			address, is_stall ? series->culprit.module : "",
			is_stall ? series->culprit.name : "", is_stall ? holdup->process : "" }));
	free(address);
	free(label);
}

static int compare_starts(const void *left, const void *right)
{
	return compare_u64(((const struct holdup *)left)->start_ms,
			   ((const struct holdup *)right)->start_ms);
}

/* The series are numbered as the keys. */
static void sort_into_series(struct series *all, struct tally *keys, const struct holdups *holdups,
			     struct profile *places, const struct symbols *symbols)
{
	sort(holdups->list, holdups->count, sizeof *holdups->list, compare_starts);
	for (const struct holdup *holdup = holdups->list;
	     holdup && holdup < holdups->list + holdups->count; holdup++) {
		struct function culprit = find_culprit(places, symbols, holdup);
		char *key = format_string(
			"%d %" PRIu32 " %s %" PRIx64, (int)holdup->kind, holdup->cpu,
			culprit.name ? culprit.name : holdup->process, culprit.address >> 10);
		struct series *series = &all[tally_add_string(keys, key, 0)];

		if (series->count == 0)
			*series = (struct series){ .culprit = culprit,
						   .shortest_step_ms = UINT64_MAX };
		add_to_series(series, holdup);
		free(key);
	}
}

void blame_holdups(struct profile *profile, const struct holdups *holdups,
		   const struct symbols *symbols)
{
	struct grid *grid = &profile->counters.grids[COUNTER_STALLS];
	struct series *all = allocate(holdups->count, sizeof *all), *pause = NULL;
	struct court court = { profile, .holdups = holdups };
	struct profile places = { 0 };
	struct tally keys = { 0 };

	court.tasks = tasks_parse(&profile->counters.grids[COUNTER_TASKS], &court.task_count);
	if (holdups->sought)
		grid_add_number(grid,
				holdups->sought & 1U << HOLDS_SOFTIRQS     ? PRESENCE_ROW
				: holdups->sought & 1U << HOLDS_INTERRUPTS ? ONLY_GAPS_ROW
									   : ONLY_OURS_ROW,
				0, NULL);
	sort_into_series(all, &keys, holdups, &places, symbols);
	for (struct series *series = all; series < all + keys.count; series++) {
		if (is_stall(&court, series))
			add_row(grid, series, true);
		else if (series->longest.kind >= HOLDS_INTERRUPTS &&
			 series->longest.length_ms >=
				 (pause ? pause->longest.length_ms : SHORTEST_LONE_MS))
			pause = series;
	}
	if (pause)
		add_row(grid, pause, false);
	tally_deinit(&keys);
	profile_deinit(&places);
	free(court.tasks);
	free(all);
}
