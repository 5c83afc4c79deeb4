#include "triage/work.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/subsystems.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"

static void add_spot(struct work *work, const struct spot *spot)
{
	work->spots = grow(work->spots, work->spot_count, sizeof(const struct spot *));
	work->spots[work->spot_count++] = spot;
	work->ticks += spot->count;
}

struct work work_of(const struct charger *charger, struct view view)
{
	const struct profile *profile = charger->profile;
	struct work work = { .profile = profile, .charger = charger };

	view.leaves_out_idle = true;
	for (size_t i = 0; i < profile->spot_count; i++)
		if (view_shows(&view, profile, &profile->spots[i]))
			add_spot(&work, &profile->spots[i]);
	return work;
}

struct work *works_by_cpu(const struct charger *charger)
{
	const struct profile *profile = charger->profile;
	const struct tally *cpus = &profile->counters.grids[COUNTER_CPU_TIMES].labels;
	struct work *works = allocate(cpus->count + 1, sizeof *works);

	for (size_t row = 0; row < cpus->count; row++)
		works[row] = (struct work){ .profile = profile, .charger = charger };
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
}

bool tells_subsystem(const struct function *function)
{
	return !function_is_outside(function) && !function_is_helper(function) &&
	       !(function->roles & ROLE_IS_GUESSED) && !equal(function->subsystem, SUBSYSTEM_OTHER);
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

/* A function is meant if it has one of the roles, or else the label in that dimension. */
static struct share work_share(const struct work *work, enum reach reach, unsigned roles,
			       enum dimension_id by, const char *label)
{
	const struct profile *profile = work->profile;
	const struct function *functions = profile->functions;
	size_t count = profile->function_count;
	uint64_t *meant = allocate(4 * count, sizeof *meant), *paid = meant + count,
		 *asked = paid + count, *spent = asked + count;
	struct share share = { work, .label = label };

	for (size_t i = 0; i < work->spot_count; i++) {
		const struct spot *spot = work->spots[i];
		struct charge charge = charge_of(work->charger, spot, roles);
		const struct function *reached[] = { &functions[spot->function], charge.payer,
						     charge.asker, charge.bearer };
		const struct function *function = reached[reach];

		if (!function || (roles && !(function->roles & roles)) ||
		    (label && !equal(dimensions[by].of_function(function), label)))
			continue;
		if (reach == ASKED && charge.payer->subsystem == function->subsystem)
			function = charge.payer;
		share.ticks += spot->count;
		meant[function - functions] += spot->count;
		paid[charge.payer - functions] += spot->count;
		asked[charge.asker - functions] += spot->count;
		spent[charge.spent_on - functions] += spot->count;
	}
	share.percent = percent_of(share.ticks, work->ticks);
	share.top = hottest(profile, meant);
	share.payer = hottest(profile, paid);
	share.asker = hottest(profile, asked);
	share.spent_on = hottest(profile, spent);
	if (share.asker && asked[share.asker - functions] < share.ticks / 3)
		share.asker = NULL;
	free(meant);
	return share;
}

struct share of_role(const struct work *work, enum reach reach, unsigned roles)
{
	return work_share(work, reach, roles, BY_FUNCTION, NULL);
}

struct share of_label(const struct work *work, enum reach reach, enum dimension_id by,
		      const char *label)
{
	return work_share(work, reach, 0, by, label);
}

/* The tally's keys are pointers to labels. It is emptied. NULL unless one is over `fewest`. */
static const char *take_heaviest(struct tally *ticks, uint64_t fewest)
{
	size_t best = tally_largest(ticks);
	const char *label = NULL;

	if (best != NOT_FOUND && *tally_count(ticks, best) > fewest)
		memcpy(&label, tally_string(ticks, best), sizeof label);
	tally_deinit(ticks);
	return label;
}

struct share of_heaviest(const struct work *work, enum dimension_id by, size_t rank,
			 bool (*is_eligible)(const struct function *function))
{
	struct tally ticks = { 0 };
	const char *label;

	for (size_t i = 0; i < work->spot_count; i++) {
		const struct function *asker = charge_of(work->charger, work->spots[i], 0).asker;

		label = dimensions[by].of_function(asker);
		if (!is_eligible || is_eligible(asker))
			tally_add(&ticks, &label, sizeof label, work->spots[i]->count);
	}
	while (rank-- > 0 && tally_largest(&ticks) != NOT_FOUND)
		*tally_count(&ticks, tally_largest(&ticks)) = 0;
	label = take_heaviest(&ticks, 0);
	return label ? of_label(work, ASKED, by, label) : (struct share){ .work = work };
}

const char *main_process(const struct work *work, unsigned roles)
{
	struct tally ticks = { 0 };

	for (size_t i = 0; i < work->spot_count; i++) {
		const struct spot *spot = work->spots[i];
		const char *name = label_of(BY_PROCESS, work->profile, spot);

		/* In any other context, known or not, the process may be a bystander. */
		if (charge_of(work->charger, spot, roles).bearer && !equal(name, UNKNOWN_LABEL) &&
		    equal(label_of(BY_CONTEXT, work->profile, spot), CONTEXT_TASK))
			tally_add(&ticks, &name, sizeof name, spot->count);
	}
	return take_heaviest(&ticks, of_role(work, INCLUSIVE, roles).ticks / 2);
}
