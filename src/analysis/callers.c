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

static void add_callee(struct neighbours *neighbours, const struct function *callee, uint64_t ticks)
{
	struct text title = { 0 };

	add_function_label(&title, callee);
	tally_add_string(&neighbours->callees, title.bytes, ticks);
	text_deinit(&title);
}

/* A path's key is its names, which orders those of equal weight alike in every profile. */
static void add_path(struct neighbours *neighbours, struct tally *keys,
		     const struct profile *profile, struct call_path path)
{
	struct text key = { 0 };
	size_t number;

	for (size_t i = 0; i < path.depth; i++)
		text_printf(&key, "%s\n", profile->functions[path.callers[i]].name);
	number = tally_add_string(keys, text_string(&key), path.ticks);
	neighbours->paths = grow(neighbours->paths, neighbours->path_count, sizeof path);
	neighbours->paths[number] = path;
	neighbours->path_count = keys->count;
	text_deinit(&key);
}

static void order_paths(struct neighbours *neighbours, const struct tally *keys)
{
	struct call_path *paths = allocate(keys->count, sizeof *paths);
	struct tally_entry *sorted = tally_sorted(keys);

	sort(sorted, keys->count, sizeof *sorted, compare_tally_counts);
	for (size_t i = 0; i < keys->count; i++) {
		paths[i] = neighbours->paths[tally_find_string(keys, sorted[i].key)];
		paths[i].ticks = sorted[i].count;
	}
	free(neighbours->paths);
	neighbours->paths = paths;
	free(sorted);
}

void find_neighbours(struct neighbours *neighbours, const struct profile *profile,
		     const struct view *view, uint32_t function)
{
	struct tally keys = { 0 };

	*neighbours = (struct neighbours){ 0 };
	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];
		struct call_path path = { .ticks = spot->count };
		uint32_t frame = spot->function, callee = frame;

		for (path.depth = profile_callers(profile, spot, &path.callers);
		     frame != function && path.depth > 0; path.depth--) {
			callee = frame;
			frame = *path.callers++;
		}
		if (frame != function || !view_takes_sample(view, profile, spot))
			continue;
		neighbours->total += spot->count;
		if (callee != function)
			add_callee(neighbours, &profile->functions[callee], spot->count);
		path.depth = depth_to_entry(profile, path.callers, path.depth);
		path.entry = entry_of(profile, function, path.callers, path.depth);
		if (path.depth > 0)
			add_path(neighbours, &keys, profile, path);
	}
	order_paths(neighbours, &keys);
	tally_deinit(&keys);
}

void neighbours_deinit(struct neighbours *neighbours)
{
	free(neighbours->paths);
	tally_deinit(&neighbours->callees);
}
