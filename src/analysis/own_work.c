#include "analysis/own_work.h"

#include <sys/prctl.h>
#include <unistd.h>

#include "analysis/roles.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "profile/rescale.h"
#include "profile/rewrite.h"
#include "sources/processes.h"
#include "system/counter_files.h"
#include "system/tasks.h"

/* Softirqs run on top of us too, and on a full CPU they are nearly all that bears our name. */
static bool is_own(const struct profile *profile, const struct spot *spot, const char *our_name)
{
	const char *const *labels = profile_labels(profile, spot)->values;
	unsigned roles = profile->functions[spot->function].roles;

	if (labels[LABEL_PROCESS] && !equal(labels[LABEL_PROCESS], our_name))
		return false;
	if (labels[LABEL_CONTEXT])
		return labels[LABEL_PROCESS] && equal(labels[LABEL_CONTEXT], CONTEXT_TASK);
	return roles & ROLE_PRINTS_SYMBOLS;
}

/* The row of the CPU with most of those ticks, or if none tells its CPU, with most system time. */
static size_t busiest_row(const struct grid *cpus, const struct tally *ticks_by_cpu)
{
	size_t best = tally_largest(ticks_by_cpu);

	if (best != NOT_FOUND)
		return tally_find_string(&cpus->labels, tally_string(ticks_by_cpu, best));
	for (size_t row = 0; row < cpus->labels.count; row++)
		if (best == NOT_FOUND ||
		    grid_value(cpus, row, CPU_SYSTEM) > grid_value(cpus, best, CPU_SYSTEM))
			best = row;
	return best;
}

static uint64_t take(struct grid_row *row, size_t column, uint64_t milliseconds)
{
	uint64_t taken = min_u64(grid_row_value(row, column), milliseconds / USER_HZ_MS);

	if (taken > 0)
		row->values[column] -= taken;
	return taken;
}

/* We held up no interrupt. The other programs and the idle task gave way, each as it ran. */
static void give_back(struct grid_row *times, struct own_time spent)
{
	uint64_t ours =
		take(times, CPU_USER, spent.user_ms) + take(times, CPU_SYSTEM, spent.kernel_ms);
	uint64_t others = 0;

	for (size_t column = CPU_USER; column <= CPU_IDLE; column++)
		others += times->values[column];
	for (size_t column = CPU_USER; column < CPU_IDLE && others > 0; column++) {
		uint64_t share = scale(ours, times->values[column], others);

		others -= times->values[column];
		times->values[column] += share;
		ours -= share;
	}
	times->values[CPU_IDLE] += ours;
}

static void discount_time(struct counters *counters, const struct tally *ticks_by_cpu,
			  struct own_time spent)
{
	struct grid *cpus = &counters->grids[COUNTER_CPU_TIMES],
		    *tasks = &counters->grids[COUNTER_TASKS];
	size_t cpu = busiest_row(cpus, ticks_by_cpu);
	size_t task = tally_find_string(&tasks->labels, fixed_point((uint64_t)getpid(), 0).text);

	if (cpu != NOT_FOUND)
		give_back(&cpus->rows[cpu], spent);
	if (task != NOT_FOUND) {
		take(&tasks->rows[task], TASK_USER, spent.user_ms);
		take(&tasks->rows[task], TASK_SYSTEM, spent.kernel_ms);
	}
}

void discount_reading_of_symbols(struct profile *profile, struct own_time spent)
{
	uint64_t period_ns = profile->facts.period_ns, found = 0, taken = 0;
	char our_name[PROCESS_NAME_BYTES + 1] = "";
	struct tally ticks_by_cpu = { 0 };
	struct scaler part = { 1, 1, 0 };

	prctl(PR_GET_NAME, our_name);
	for (size_t i = 0; i < profile->spot_count; i++)
		found +=
			is_own(profile, &profile->spots[i], our_name) ? profile->spots[i].count : 0;
	/* The histogram does not say whose a tick is, and others print too. */
	if (!source_can(profile->facts.source, GIVES_LABEL(LABEL_PROCESS)) && period_ns)
		part = (struct scaler){ min_u64(found, scale(spent.kernel_ms, 1000000, period_ns)),
					found, 0 };
	for (size_t i = 0; i < profile->spot_count; i++) {
		struct spot *spot = &profile->spots[i];
		const char *cpu = profile_labels(profile, spot)->values[LABEL_CPU];
		uint64_t count =
			is_own(profile, spot, our_name) ? scaler_next(&part, spot->count) : 0;

		spot->count -= count;
		taken += count;
		if (cpu)
			tally_add_string(&ticks_by_cpu, cpu, count);
	}
	if (taken > 0)
		profile_rewrite(profile, NULL, NULL);
	/* Most kernels count the softirqs that interrupt a process as its own time. */
	if (period_ns)
		spent.kernel_ms =
			min_u64(spent.kernel_ms, scale(taken + taken / 4, period_ns, 1000000));
	discount_time(&profile->counters, &ticks_by_cpu, spent);
	tally_deinit(&ticks_by_cpu);
}
