#include "analysis/callers.h"

#include <stdlib.h>
#include <string.h>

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

/*
 * The innermost entry counts: a softirq that interrupts a system call is softirq time. What lies
 * beyond the first among the callers is only what that interrupted, and is left out.
 */
static struct call_path path_to(const struct profile *profile, uint32_t function,
				const uint32_t *callers, size_t depth)
{
	struct call_path path = { callers, .entry = entry_through(&profile->functions[function]) };
	enum entry outer = ENTRY_OTHER;

	while (path.depth < depth && outer == ENTRY_OTHER)
		outer = entry_through(&profile->functions[callers[path.depth++]]);
	if (path.entry == ENTRY_OTHER)
		path.entry = outer;
	return path;
}

static void count_spot(struct call_analysis *analysis, const struct profile *profile, size_t number,
		       size_t *counted_for)
{
	const struct spot *spot = &profile->spots[number];
	const uint32_t *callers;
	size_t depth = profile_callers(profile, spot, &callers);
	enum entry entry = path_to(profile, spot->function, callers, depth).entry;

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

struct inclusive *find_main_callers(const struct profile *profile, const struct view *view)
{
	const struct function *functions = profile->functions;
	struct inclusive *callees = allocate(profile->function_count, sizeof *callees);
	struct tally calls = { 0 };

	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];
		struct inclusive *callee = &callees[spot->function];
		const uint32_t *callers;
		uint64_t ticks;

		if (profile_callers(profile, spot, &callers) == 0 ||
		    !view_takes_sample(view, profile, spot))
			continue;
		ticks = *tally_count(&calls,
				     tally_add(&calls, (uint32_t[]){ spot->function, callers[0] },
					       2 * sizeof *callers, spot->count));
		callee->called_ticks += spot->count;
		if (ticks > callee->main_caller_ticks ||
		    (ticks == callee->main_caller_ticks &&
		     compare_functions(&functions[callers[0]], &functions[callee->main_caller]) <
			     0)) {
			callee->main_caller = callers[0];
			callee->main_caller_ticks = ticks;
		}
	}
	tally_deinit(&calls);
	return callees;
}

void analyse_calls(struct call_analysis *analysis, const struct profile *profile,
		   const struct view *view)
{
	size_t *counted_for = allocate(profile->function_count, sizeof *counted_for);

	*analysis = (struct call_analysis){ .functions = find_main_callers(profile, view) };
	for (size_t i = 0; i < profile->spot_count; i++)
		if (view_takes_sample(view, profile, &profile->spots[i]))
			count_spot(analysis, profile, i, counted_for);
	free(counted_for);
}

void call_analysis_deinit(struct call_analysis *analysis)
{
	free(analysis->functions);
	*analysis = (struct call_analysis){ 0 };
}

static void add_callee(struct neighbours *neighbours, const struct function *callee, uint64_t ticks)
{
	struct text title = { 0 };

	add_function_label(&title, callee);
	tally_add_string(&neighbours->callees, title.bytes, ticks);
	text_deinit(&title);
}

static void add_path(struct neighbours *neighbours, const struct profile *profile,
		     struct call_path path, uint64_t ticks)
{
	struct text names = { 0 };
	size_t number;

	for (size_t i = 0; i < path.depth; i++)
		text_printf(&names, "%s\n", profile->functions[path.callers[i]].name);
	number = tally_add_string(&neighbours->path_names, names.bytes, ticks);
	path.names = tally_string(&neighbours->path_names, number);
	path.ticks = *tally_count(&neighbours->path_names, number);
	if (number == neighbours->path_count)
		neighbours->paths = grow(neighbours->paths, neighbours->path_count++, sizeof path);
	neighbours->paths[number] = path;
	text_deinit(&names);
}

static int compare_paths(const void *left, const void *right)
{
	const struct call_path *a = left, *b = right;

	return a->ticks != b->ticks ? compare_u64(b->ticks, a->ticks) : strcmp(a->names, b->names);
}

void find_neighbours(struct neighbours *neighbours, const struct profile *profile,
		     const struct view *view, uint32_t function)
{
	*neighbours = (struct neighbours){ 0 };
	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];
		uint32_t frame = spot->function, callee = frame;
		const uint32_t *callers;
		size_t depth = profile_callers(profile, spot, &callers);

		for (; frame != function && depth > 0; depth--) {
			callee = frame;
			frame = *callers++;
		}
		if (frame != function || !view_takes_sample(view, profile, spot))
			continue;
		neighbours->total += spot->count;
		if (callee != function)
			add_callee(neighbours, &profile->functions[callee], spot->count);
		if (depth > 0)
			add_path(neighbours, profile, path_to(profile, function, callers, depth),
				 spot->count);
	}
	sort(neighbours->paths, neighbours->path_count, sizeof *neighbours->paths, compare_paths);
}

void neighbours_deinit(struct neighbours *neighbours)
{
	free(neighbours->paths);
	tally_deinit(&neighbours->path_names);
	tally_deinit(&neighbours->callees);
}
