#include "triage/culprits.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/dimensions.h"
#include "analysis/roles.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parse.h"
#include "sources/processes.h"

/* From here on a process gives way to nearly anything. */
#define POLITE_NICE 10
/* Labels of samples that are the kernel's own, even if /proc did not show those threads. */
#define NO_PROGRAMS \
	"[* swapper* ksoftirqd* kworker* kpktgend* kswapd* napi/* irq/* rcu_* rcuc/* events/*"

void culprits_deinit(struct culprits *culprits)
{
	free(culprits->list);
	tally_deinit(&culprits->names);
}

static struct culprit *culprit_called(struct culprits *culprits, const char *name)
{
	size_t number = tally_add_string(&culprits->names, name, 0);

	if (number == culprits->count) {
		culprits->list = grow(culprits->list, number, sizeof *culprits->list);
		culprits->list[culprits->count++] =
			(struct culprit){ .name = tally_string(&culprits->names, number) };
	}
	return &culprits->list[number];
}

static void add_task(struct culprits *culprits, const struct traffic *traffic,
		     const struct task *task)
{
	struct culprit *culprit = culprit_called(culprits, task->name);

	culprit->count++;
	culprit->user_ms += task->user_ms;
	culprit->living_ms += task->system_ms;
	culprit->children_ms += task->children_ms;
	if (task->user_ms + task->system_ms > culprit->heaviest_ms) {
		culprit->heaviest_ms = task->user_ms + task->system_ms;
		culprit->cpu = cpu_labelled(traffic, task->cpu);
		culprit->is_nice = task->niceness >= POLITE_NICE;
	}
}

/* The samples know the processes that have ended too, but only their time in the kernel. */
static void add_sampled(struct culprits *culprits, const struct profile *profile,
			const struct tally *kernel_threads)
{
	struct tally ticks = { 0 };

	for (size_t i = 0; i < profile->spot_count; i++)
		if (!function_is_idle(&profile->functions[profile->spots[i].function]))
			tally_add_string(&ticks, label_of(BY_PROCESS, profile, &profile->spots[i]),
					 profile->spots[i].count);
	for (size_t i = 0; i < ticks.count; i++) {
		const char *name = tally_string(&ticks, i);
		uint64_t ms = scale(ticks.entries[i].count, profile->facts.period_ns, 1000000);

		if (tally_find_string(kernel_threads, name) == NOT_FOUND &&
		    !matches_any(NO_PROGRAMS, name))
			culprit_called(culprits, name)->sampled_ms = ms;
	}
	tally_deinit(&ticks);
}

static int compare_culprits(const void *left, const void *right)
{
	const struct culprit *a = left, *b = right;

	return culprit_ms(a) != culprit_ms(b) ? compare_u64(culprit_ms(b), culprit_ms(a))
					      : strcmp(a->name, b->name);
}

void find_culprits(struct culprits *culprits, const struct traffic *traffic,
		   const struct profile *profile)
{
	const struct grid *cpus = traffic->cpu_times;
	uint64_t system_ms = grid_column_sum(cpus, CPU_SYSTEM) * USER_HZ_MS;
	uint64_t user_ms =
		(grid_column_sum(cpus, CPU_USER) + grid_column_sum(cpus, CPU_NICE)) * USER_HZ_MS;
	struct tally kernel_threads = { 0 };

	*culprits = (struct culprits){ 0 };
	if (counter_was_seen(traffic->counters, COUNTER_TASKS))
		culprits->vanished_ms = user_ms + system_ms;
	for (size_t i = 0; i < traffic->task_count; i++) {
		const struct task *task = &traffic->tasks[i];

		culprits->vanished_ms =
			less(culprits->vanished_ms, task->user_ms + task->system_ms);

		/* A sample has only the start of a long name. */
		if (task->is_kernel_thread)
			tally_add(&kernel_threads, task->name,
				  strnlen(task->name, PROCESS_NAME_BYTES - 1), 0);
		else
			add_task(culprits, traffic, task);
	}
	add_sampled(culprits, profile, &kernel_threads);
	tally_deinit(&kernel_threads);
	/* Most kernels charge a process the softirqs that interrupt it; /proc/stat does not. */
	for (size_t i = 0; i < culprits->count; i++) {
		struct culprit *culprit = &culprits->list[i];

		culprit->system_ms = min_u64(
			culprit->count ? culprit->living_ms : culprit->sampled_ms, system_ms);
		/* A parent gets the whole life of a child that ends, not just the window's. */
		culprit->children_ms = min_u64(culprit->children_ms, culprits->vanished_ms);
	}
	sort(culprits->list, culprits->count, sizeof *culprits->list, compare_culprits);
}
