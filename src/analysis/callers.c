#include "analysis/callers.h"

#include <stdlib.h>

#include "analysis/subsystems.h"
#include "base/memory.h"
#include "base/parse.h"

const char *const context_names[CONTEXT_COUNT] = { "other", "syscall", "softirq", "irq", "idle" };

static enum context context_opened_by(const struct function *function)
{
	const char *name = function->name;

	if (matches_any("handle_softirqs __do_softirq do_softirq* run_ksoftirqd net_rx_action "
			"net_tx_action",
			name))
		return CONTEXT_SOFTIRQ;
	if (matches_any("do_IRQ asm_do_IRQ *common_interrupt *sysvec_* *apic_timer_interrupt "
			"handle_irq_event* gic_handle_irq el1_irq el1_interrupt __irq_svc "
			"plat_irq_dispatch do_io_irq do_ext_irq",
			name))
		return CONTEXT_IRQ;
	if (matches_any("*do_syscall* entry_SYS* *_syscall_32 system_call* sysenter_* *_sys_call "
			"sys_* __*_sys_* el0_svc* ret_fast_syscall syscall_common",
			name))
		return CONTEXT_SYSCALL;
	return function_is_idle(function) ? CONTEXT_IDLE : CONTEXT_OTHER;
}

/* The innermost one counts: a softirq that interrupts a system call is softirq time. */
static enum context context_of(const struct call_analysis *analysis, uint32_t function,
			       const uint32_t *callers, size_t depth)
{
	enum context context = analysis->marks[function];

	for (size_t i = 0; i < depth && context == CONTEXT_OTHER; i++)
		context = analysis->marks[callers[i]];
	return context;
}

static void count_spot(struct call_analysis *analysis, const struct profile *profile, size_t number,
		       size_t *counted_for)
{
	const struct spot *spot = &profile->spots[number];
	const uint32_t *callers;
	size_t depth = profile_callers(profile, spot, &callers);
	enum context context = context_of(analysis, spot->function, callers, depth);

	analysis->by_context[context] += spot->count;
	for (size_t i = 0; i <= depth; i++) {
		uint32_t function = i < depth ? callers[i] : spot->function;

		/* Once only, however often a recursive function is in the chain. */
		if (counted_for[function] != number + 1) {
			counted_for[function] = number + 1;
			analysis->functions[function].total += spot->count;
			analysis->functions[function].by_context[context] += spot->count;
		}
	}
}

static void find_main_callers(struct call_analysis *analysis, const struct profile *profile)
{
	struct tally calls = { 0 };

	for (size_t i = 0; i < profile->spot_count; i++) {
		const uint32_t *callers;

		if (profile_callers(profile, &profile->spots[i], &callers) > 0) {
			uint32_t pair[] = { profile->spots[i].function, callers[0] };

			tally_add(&calls, pair, sizeof pair, profile->spots[i].count);
		}
	}
	for (size_t i = 0; i < calls.count; i++) {
		const uint32_t *pair = calls.entries[i].key;
		struct inclusive *callee = &analysis->functions[pair[0]];
		int order = compare_u64(callee->main_caller_ticks, calls.entries[i].count);

		if (order < 0 ||
		    (order == 0 &&
		     compare_functions(&profile->functions[pair[1]],
				       &profile->functions[callee->main_caller]) < 0)) {
			callee->main_caller = pair[1];
			callee->main_caller_ticks = calls.entries[i].count;
		}
	}
	tally_deinit(&calls);
}

void analyse_calls(struct call_analysis *analysis, const struct profile *profile)
{
	size_t *counted_for = allocate(profile->function_count, sizeof *counted_for);

	*analysis = (struct call_analysis){ 0 };
	analysis->functions = allocate(profile->function_count, sizeof *analysis->functions);
	analysis->marks = allocate(profile->function_count, sizeof *analysis->marks);
	for (size_t i = 0; i < profile->function_count; i++)
		analysis->marks[i] = context_opened_by(&profile->functions[i]);
	for (size_t i = 0; i < profile->spot_count; i++)
		count_spot(analysis, profile, i, counted_for);
	find_main_callers(analysis, profile);
	free(counted_for);
}

void call_analysis_deinit(struct call_analysis *analysis)
{
	free(analysis->functions);
	free(analysis->marks);
	*analysis = (struct call_analysis){ 0 };
}

/* What lies beyond the function that opens a context is only what it interrupted. */
static size_t depth_within_context(const struct call_analysis *analysis, const uint32_t *callers,
				   size_t depth)
{
	for (size_t i = 0; i < depth; i++)
		if (analysis->marks[callers[i]] != CONTEXT_OTHER)
			return i + 1;
	return depth;
}

static bool is_heavier(const struct profile *profile, const struct call_path *a,
		       const struct call_path *b)
{
	if (a->ticks != b->ticks)
		return a->ticks > b->ticks;
	for (size_t i = 0; i < a->depth && i < b->depth; i++)
		if (a->callers[i] != b->callers[i])
			return compare_functions(&profile->functions[a->callers[i]],
						 &profile->functions[b->callers[i]]) < 0;
	return a->depth < b->depth;
}

static size_t insert_path(const struct profile *profile, struct call_path *paths, size_t count,
			  size_t most, struct call_path path)
{
	size_t at = count;

	for (; at > 0 && is_heavier(profile, &path, &paths[at - 1]); at--)
		if (at < most)
			paths[at] = paths[at - 1];
	if (at < most)
		paths[at] = path;
	return count + (count < most);
}

size_t heaviest_paths(const struct call_analysis *analysis, const struct profile *profile,
		      uint32_t function, struct call_path *paths, size_t most)
{
	struct call_path *all = NULL;
	struct tally distinct = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < profile->spot_count; i++) {
		struct call_path path = { 0 };
		size_t known = distinct.count;

		if (profile->spots[i].function != function || !profile->spots[i].chain)
			continue;
		path.depth = profile_callers(profile, &profile->spots[i], &path.callers);
		path.depth = depth_within_context(analysis, path.callers, path.depth);
		path.context = context_of(analysis, function, path.callers, path.depth);
		all = grow(all, known, sizeof *all);
		all[tally_add(&distinct, path.callers, path.depth * sizeof *path.callers,
			      profile->spots[i].count)] = path;
	}
	for (size_t i = 0; all && i < distinct.count; i++) {
		all[i].ticks = distinct.entries[i].count;
		count = insert_path(profile, paths, count, most, all[i]);
	}
	tally_deinit(&distinct);
	free(all);
	return count;
}
