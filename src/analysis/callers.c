#include "analysis/callers.h"

#include <stdlib.h>

#include "analysis/roles.h"
#include "base/memory.h"
#include "base/parse.h"

const char *const entry_names[ENTRY_COUNT] = { "other", "syscall", "softirq", "irq", "idle" };

/* For a chain that is too short to tell. A task may be in a system call or not. */
static enum entry entry_by_label(const char *context)
{
	size_t entry = context ? find_word(entry_names, ENTRY_COUNT, context) : NOT_FOUND;

	return entry == NOT_FOUND ? ENTRY_OTHER : (enum entry)entry;
}

enum entry entry_through(const struct function *function)
{
	if (function->roles & ROLE_ENTERS_SOFTIRQ)
		return ENTRY_SOFTIRQ;
	if (function->roles & ROLE_ENTERS_IRQ)
		return ENTRY_IRQ;
	if (function->roles & ROLE_ENTERS_SYSCALL)
		return ENTRY_SYSCALL;
	return function_is_idle(function) ? ENTRY_IDLE : ENTRY_OTHER;
}

/* The innermost one counts: a softirq that interrupts a system call is softirq time. */
static enum entry entry_of(const struct profile *profile, uint32_t function,
			   const uint32_t *callers, size_t depth)
{
	enum entry entry = entry_through(&profile->functions[function]);

	for (size_t i = 0; i < depth && entry == ENTRY_OTHER; i++)
		entry = entry_through(&profile->functions[callers[i]]);
	return entry;
}

static void count_spot(struct call_analysis *analysis, const struct profile *profile, size_t number,
		       size_t *counted_for)
{
	const struct spot *spot = &profile->spots[number];
	const uint32_t *callers;
	size_t depth = profile_callers(profile, spot, &callers);
	enum entry entry = entry_of(profile, spot->function, callers, depth);

	if (entry == ENTRY_OTHER)
		entry = entry_by_label(profile_labels(profile, spot)->values[LABEL_CONTEXT]);
	analysis->by_entry[entry] += spot->count;
	for (size_t i = 0; i <= depth; i++) {
		uint32_t function = i < depth ? callers[i] : spot->function;

		/* Once only, however often a recursive function is in the chain. */
		if (counted_for[function] != number + 1) {
			counted_for[function] = number + 1;
			analysis->functions[function].total += spot->count;
			analysis->functions[function].by_entry[entry] += spot->count;
		}
	}
}

static void find_main_callers(struct call_analysis *analysis, const struct profile *profile,
			      const struct view *view)
{
	struct tally calls = { 0 };

	for (size_t i = 0; i < profile->spot_count; i++) {
		const uint32_t *callers;

		if (profile_callers(profile, &profile->spots[i], &callers) > 0 &&
		    view_takes_sample(view, profile, &profile->spots[i])) {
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

void analyse_calls(struct call_analysis *analysis, const struct profile *profile,
		   const struct view *view)
{
	size_t *counted_for = allocate(profile->function_count, sizeof *counted_for);

	*analysis = (struct call_analysis){ 0 };
	analysis->functions = allocate(profile->function_count, sizeof *analysis->functions);
	for (size_t i = 0; i < profile->spot_count; i++)
		if (view_takes_sample(view, profile, &profile->spots[i]))
			count_spot(analysis, profile, i, counted_for);
	find_main_callers(analysis, profile, view);
	free(counted_for);
}

void call_analysis_deinit(struct call_analysis *analysis)
{
	free(analysis->functions);

	*analysis = (struct call_analysis){ 0 };
}

/* What lies beyond an entry is only what it interrupted. */
static size_t depth_to_entry(const struct profile *profile, const uint32_t *callers, size_t depth)
{
	for (size_t i = 0; i < depth; i++)
		if (entry_through(&profile->functions[callers[i]]) != ENTRY_OTHER)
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

size_t heaviest_paths(const struct profile *profile, const struct view *view, uint32_t function,
		      struct call_path *paths, size_t most)
{
	struct call_path *all = NULL;
	struct tally distinct = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < profile->spot_count; i++) {
		struct call_path path = { 0 };
		size_t known = distinct.count;

		if (profile->spots[i].function != function || !profile->spots[i].chain ||
		    !view_takes_sample(view, profile, &profile->spots[i]))
			continue;
		path.depth = profile_callers(profile, &profile->spots[i], &path.callers);
		path.depth = depth_to_entry(profile, path.callers, path.depth);
		path.entry = entry_of(profile, function, path.callers, path.depth);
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
