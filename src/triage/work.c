#include "triage/work.h"

#include <stdlib.h>

#include "analysis/roles.h"
#include "analysis/subsystems.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"

#define HELPER_ROLES                                                            \
	(ROLE_SERVES_CALLER | ROLE_HELPS | ROLE_WAITS_FOR_LOCK | ROLE_UNLOCKS | \
	 ROLE_ENABLES_INTERRUPTS)
#define ENTRY_ROLES (ROLE_ENTERS_SOFTIRQ | ROLE_ENTERS_IRQ | ROLE_ENTERS_SYSCALL)

/* A function is meant if it has one of the roles, or else the label in that dimension. */
struct selection {
	enum reach reach;
	unsigned roles;
	enum dimension_id by;
	const char *label;
};

static void add_spot(struct work *work, const struct spot *spot)
{
	work->spots = grow(work->spots, work->spot_count, sizeof(const struct spot *));
	work->spots[work->spot_count++] = spot;
	work->ticks += spot->count;
}

struct work work_of(const struct profile *profile, struct view view)
{
	struct work work = { .profile = profile };

	view.leaves_out_idle = true;
	for (size_t i = 0; i < profile->spot_count; i++)
		if (view_shows(&view, profile, &profile->spots[i]))
			add_spot(&work, &profile->spots[i]);
	return work;
}

struct work *works_by_cpu(const struct profile *profile)
{
	const struct tally *cpus = &profile->counters.grids[COUNTER_CPU_TIMES].labels;
	struct work *works = allocate(cpus->count + 1, sizeof *works);

	for (size_t row = 0; row < cpus->count; row++)
		works[row].profile = profile;
	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];
		size_t row = tally_find_string(cpus, label_of(BY_CPU, profile, spot));

		if (row != NOT_FOUND && !function_is_idle(&profile->functions[spot->function]))
			add_spot(&works[row], spot);
	}
	return works;
}

void work_deinit(struct work *work)
{
	free(work->spots);
	work->spots = NULL;
}

bool function_is_helper(const struct function *function)
{
	return function->roles & HELPER_ROLES && !(function->roles & ENTRY_ROLES);
}

bool tells_subsystem(const struct function *function)
{
	return !function_is_outside(function) && !function_is_helper(function) &&
	       !(function->roles & ROLE_IS_GUESSED) && !equal(function->subsystem, SUBSYSTEM_OTHER);
}

/* An allocator has callees of its own, so all of its subsystem is passed over on the way out. */
static const struct function *payer_of(const struct profile *profile, const struct spot *spot)
{
	const struct function *payer = &profile->functions[spot->function];
	const uint32_t *callers;
	size_t depth = profile_callers(profile, spot, &callers);
	bool is_passed_on = function_is_helper(payer);

	for (size_t i = 0;
	     i < depth &&
	     (is_passed_on ||
	      equal(profile->functions[i ? callers[i - 1] : spot->function].subsystem, "memory"));
	     i++) {
		const struct function *caller = &profile->functions[callers[i]];

		if (function_is_helper(caller))
			is_passed_on = true;
		else if (is_passed_on)
			return caller;
	}
	return payer;
}

static bool is_meant(const struct function *function, const struct selection *selection)
{
	return selection->roles
		       ? (function->roles & selection->roles) != 0
		       : equal(dimensions[selection->by].of_function(function), selection->label);
}

/* The selected function that the spot's ticks count for, or NULL. */
static const struct function *meant_in(const struct profile *profile, const struct spot *spot,
				       const struct selection *selection)
{
	const struct function *function = selection->reach == BILLED
						  ? payer_of(profile, spot)
						  : &profile->functions[spot->function];
	const uint32_t *callers;
	size_t depth = selection->reach == INCLUSIVE ? profile_callers(profile, spot, &callers) : 0;

	for (size_t i = 0;
	     i < depth && !is_meant(function, selection) && !(function->roles & ENTRY_ROLES); i++)
		function = &profile->functions[callers[i]];
	return is_meant(function, selection) ? function : NULL;
}

static const struct function *hottest(const struct profile *profile, const uint64_t *ticks)
{
	size_t best = 0;

	for (size_t i = 1; i < profile->function_count; i++)
		if (ticks[i] > ticks[best] ||
		    (ticks[i] == ticks[best] &&
		     compare_functions(&profile->functions[i], &profile->functions[best]) < 0))
			best = i;
	return ticks[best] > 0 ? &profile->functions[best] : NULL;
}

static struct share work_share(const struct work *work, struct selection selection)
{
	const struct profile *profile = work->profile;
	uint64_t *meant = allocate(profile->function_count, sizeof *meant),
		 *billed = allocate(profile->function_count, sizeof *billed);
	struct share share = { 0 };

	for (size_t i = 0; i < work->spot_count; i++) {
		const struct spot *spot = work->spots[i];
		const struct function *function = meant_in(profile, spot, &selection);

		if (function) {
			share.ticks += spot->count;
			meant[function - profile->functions] += spot->count;
			billed[payer_of(profile, spot) - profile->functions] += spot->count;
		}
	}
	share.percent = percent_of(share.ticks, work->ticks);
	share.top = hottest(profile, meant);
	share.payer = hottest(profile, billed);
	free(meant);
	free(billed);
	return share;
}

struct share of_role(const struct work *work, enum reach reach, unsigned roles)
{
	return work_share(work, (struct selection){ reach, .roles = roles });
}

struct share of_label(const struct work *work, enum dimension_id by, const char *label)
{
	return label ? work_share(work, (struct selection){ BILLED, .by = by, .label = label })
		     : (struct share){ 0 };
}

/* The tally's keys are pointers to labels. It is emptied. NULL unless one has more than `fewest`.
 */
static const char *take_heaviest(struct tally *ticks, uint64_t fewest)
{
	size_t best = tally_largest(ticks);
	const char *label = best < ticks->count && ticks->entries[best].count > fewest
				    ? *(const char **)ticks->entries[best].key
				    : NULL;

	tally_deinit(ticks);
	return label;
}

const char *heaviest_label(const struct work *work, enum dimension_id by,
			   bool (*is_eligible)(const struct function *function))
{
	struct tally ticks = { 0 };

	for (size_t i = 0; i < work->spot_count; i++) {
		const struct function *payer = payer_of(work->profile, work->spots[i]);
		const char *label = dimensions[by].of_function(payer);

		if (!is_eligible || is_eligible(payer))
			tally_add(&ticks, &label, sizeof label, work->spots[i]->count);
	}
	return take_heaviest(&ticks, 0);
}

const char *main_process(const struct work *work, unsigned roles)
{
	struct tally ticks = { 0 };

	for (size_t i = 0; i < work->spot_count; i++) {
		const struct spot *spot = work->spots[i];
		const char *name = label_of(BY_PROCESS, work->profile, spot);

		/* In any other context, known or not, the process may be a bystander. */
		if (work->profile->functions[spot->function].roles & roles &&
		    !equal(name, UNKNOWN_LABEL) &&
		    equal(label_of(BY_CONTEXT, work->profile, spot), CONTEXT_TASK))
			tally_add(&ticks, &name, sizeof name, spot->count);
	}
	return take_heaviest(&ticks, of_role(work, OWN, roles).ticks / 2);
}
