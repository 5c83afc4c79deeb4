#include "analysis/charges.h"

#include <stdlib.h>

#include "base/parse.h"
#include "profile/rewrite.h"
#include "system/cpu_load.h"

#define HELPER_ROLES                                                            \
	(ROLE_SERVES_CALLER | ROLE_HELPS | ROLE_WAITS_FOR_LOCK | ROLE_UNLOCKS | \
	 ROLE_ENABLES_INTERRUPTS)
#define ENTRY_ROLES (ROLE_ENTERS_SOFTIRQ | ROLE_ENTERS_IRQ | ROLE_ENTERS_SYSCALL | ROLE_ENTERS_TASK)

/* How far single callers are followed, and the percent of the calls that makes one usual. */
enum { LONGEST_GUESS = 6, USUAL_PERCENT = 75 };
/* Of a CPU's time in the kernel, and of the busy ticks: less than these changes no finding. */
enum { NOTABLE_LOAD = 400, NOTABLE_PERCENT = 8 };

bool function_is_helper(const struct function *function)
{
	return function->roles & HELPER_ROLES && !(function->roles & ENTRY_ROLES);
}

void charger_init(struct charger *charger, const struct profile *profile)
{
	*charger = (struct charger){ .profile = profile };
	if (has_register_callers(profile) && !profile->facts.has_only_charges)
		charger->calls = find_main_callers(profile, &(struct view){ 0 });
}

void charger_deinit(struct charger *charger)
{
	free(charger->calls);
}

/* The few ticks in skb_copy itself tell who calls it, and so whom the many in memcpy are for. */
static bool has_usual_caller(const struct inclusive *calls)
{
	return calls->main_caller_ticks > 1 &&
	       percent_of(calls->main_caller_ticks, calls->called_ticks) >= USUAL_PERCENT;
}

/* The tick's own function and its callers, up to the first that hands work on. Returns how many. */
static size_t list_frames(const struct charger *charger, const struct spot *spot,
			  const struct function **frames)
{
	const uint32_t *callers;
	size_t depth = profile_callers(charger->profile, spot, &callers), count = 0;

	for (uint32_t number = spot->function;;) {
		frames[count++] = &charger->profile->functions[number];
		if (frames[count - 1]->roles & (ROLE_HANDS_ON | ENTRY_ROLES))
			return count;
		if (count <= depth)
			number = callers[count - 1];
		else if (charger->calls && count < LONGEST_GUESS &&
			 has_usual_caller(&charger->calls[number]))
			number = charger->calls[number].main_caller;
		else
			return count;
	}
}

/* An allocator has callees of its own, so all of its subsystem is passed over on the way out. */
static const struct function *payer_among(const struct function **frames, size_t count)
{
	bool is_passed_on = function_is_helper(frames[0]);

	for (size_t i = 1; i < count && (is_passed_on || equal(frames[i - 1]->subsystem, "memory"));
	     i++) {
		if (function_is_helper(frames[i]))
			is_passed_on = true;
		else if (is_passed_on)
			return frames[i];
	}
	return frames[0];
}

struct charge charge_of(const struct charger *charger, const struct spot *spot, unsigned roles)
{
	const struct function *frames[MAX_CHAIN_DEPTH + 1];
	size_t count = list_frames(charger, spot, frames), inner = 0;
	struct charge charge = { .payer = payer_among(frames, count) };

	charge.asker = charge.payer;
	for (size_t i = 0; i < count; i++) {
		if (function_is_in_module(frames[i]) &&
		    (i == 0 || !(frames[i]->roles & ROLE_HANDS_ON)))
			charge.asker = frames[i];
		if (!charge.bearer && frames[i]->roles & roles)
			charge.bearer = frames[i];
	}
	while (frames[inner]->module != charge.asker->module)
		inner++;
	charge.spent_on = frames[inner - (inner > 0)];
	return charge;
}

/* What a finding could be about: a module, or in the image a subsystem; and the roles. */
static uint64_t add_to_account(struct tally *accounts, struct charge charge,
			       const struct function *own, uint64_t ticks)
{
	const void *key[] = { charge.asker->module, charge.asker->subsystem };
	size_t number;

	if (charge.bearer || own->roles & (ROLE_WAITS_FOR_LOCK | ROLE_ENABLES_INTERRUPTS))
		key[0] = key[1] = NULL;
	else if (charge.asker == own)
		return 0;
	number = tally_add(accounts, key, sizeof key, ticks);
	return accounts->entries[number].count;
}

static uint32_t add_short_chain(struct profile *profile, struct charge charge,
				const struct function *own)
{
	const struct function *frames[] = { own, charge.payer, charge.bearer, charge.spent_on,
					    charge.asker };
	uint32_t callers[COUNT_OF(frames)];
	size_t depth = 0;

	for (size_t i = 1; i < COUNT_OF(frames); i++) {
		size_t same = 0;

		while (frames[same] != frames[i])
			same++;
		if (frames[i] && same == i)
			callers[depth++] = (uint32_t)(frames[i] - profile->functions);
	}
	return profile_add_chain(profile, callers, depth);
}

void keep_only_charges(struct profile *profile)
{
	struct cpu_load load = busiest_cpu_load(&profile->counters.grids[COUNTER_CPU_TIMES]);
	uint64_t fewest = !load.known || load.busy >= NOTABLE_LOAD
				  ? scale(busy_ticks(profile), NOTABLE_PERCENT, 100) + 1
				  : UINT64_MAX;
	struct tally accounts = { 0 };
	struct charger charger;

	if (profile->chains.count == 0)
		return;
	charger_init(&charger, profile);
	/* The first round only adds up. */
	for (int round = 0; round < 2; round++) {
		for (size_t i = 0; i < profile->spot_count; i++) {
			struct spot *spot = &profile->spots[i];
			const struct function *own = &profile->functions[spot->function];
			struct charge charge = charge_of(&charger, spot, CALLER_ROLES);
			uint64_t ticks =
				add_to_account(&accounts, charge, own, round ? 0 : spot->count);

			if (round)
				spot->chain =
					ticks >= fewest ? add_short_chain(profile, charge, own) : 0;
		}
	}
	charger_deinit(&charger);
	tally_deinit(&accounts);
	profile_rewrite(profile, NULL, NULL);
	profile->facts.wants_chains = 0;
	profile->facts.has_only_charges = profile->chains.count > 0;
}
