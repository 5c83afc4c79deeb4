#include "analysis/subsystems.h"

#include <stdlib.h>

#include "analysis/callers.h"
#include "analysis/contexts.h"
#include "base/parse.h"
#include "symbols/hot_buckets.h"
#include "symbols/naming.h"
#include "system/drivers.h"

/* In addresses. A wide margin keeps that many, so pruning the map changes no answer. */
#define REACH (MARGIN_WIDE - 3)
#define WITNESSES 3
/* Such functions seldom call another, which is what spoils the register that has the caller. */
#define LEAF_ROLES \
	(ROLE_SERVES_CALLER | ROLE_WAITS_FOR_LOCK | ROLE_ENABLES_INTERRUPTS | ROLE_UNLOCKS)

void classifier_deinit(struct classifier *classifier)
{
	rules_deinit(&classifier->own);
	rules_deinit(&classifier->builtin);
}

/* Idle and copy functions are scattered through other files, and say nothing about them. */
static const char *evidence_at(const struct rules *rules, const struct symtab *table, size_t first)
{
	const char *name = symtab_group_name(table, first);
	struct match match = { 0 };

	if (name && !padded_function(name))
		match = rules_match_function(rules, name);
	return match.roles & (ROLE_IDLE | ROLE_SERVES_CALLER) ? NULL : match.subsystem;
}

/* The nearest functions that the rules know, on one side of an address. */
struct side {
	size_t index; /* the first symbol at the address last looked at, or past the table's end */
	const char *known[WITNESSES];
	size_t count;
};

/* Looks one address further. Returns the subsystem found there, if the other side has it too. */
static const char *look_further(const struct rules *rules, const struct symtab *table,
				struct side *side, bool upwards, const struct side *other)
{
	const char *subsystem;

	if (side->count == WITNESSES || side->index >= table->count ||
	    (!upwards && side->index == 0))
		return NULL;
	side->index = upwards ? symtab_group_end(table, side->index)
			      : symtab_group_start(table, side->index - 1);
	subsystem = side->index < table->count ? evidence_at(rules, table, side->index) : NULL;
	if (!subsystem)
		return NULL;
	side->known[side->count++] = subsystem;
	for (size_t i = 0; i < other->count; i++)
		if (other->known[i] == subsystem)
			return subsystem;
	return NULL;
}

/*
 * The linker keeps a source file's functions together, so one that lies between two
 * of a subsystem is very likely of that subsystem. The nearest such pair decides.
 */
static const char *ask_neighbours(const struct rules *rules, const struct symtab *table,
				  uint64_t address)
{
	size_t rank = symtab_rank(table, address);
	struct side below = { .index = rank ? symtab_group_start(table, rank - 1) : NOT_FOUND },
		    above = below;
	const char *verdict = NULL;

	for (size_t distance = 1; distance <= REACH && !verdict; distance++) {
		verdict = look_further(rules, table, &below, false, &above);
		if (!verdict)
			verdict = look_further(rules, table, &above, true, &below);
	}
	return verdict;
}

static const char *subsystem_of_module(const struct rules *rules, const char *module,
				       const struct tally *drivers)
{
	const char *subsystem = rules_match_module(rules, module);
	char *name = canonical_module_name(module), *prefix = format_string("%s_", name);
	const char *by_prefix = rules_match_function(rules, prefix).subsystem;

	if (!subsystem && (tally_find_string(drivers, name) != NOT_FOUND ||
			   (by_prefix && equal(by_prefix, "driver"))))
		subsystem = "driver";
	free(prefix);
	free(name);
	return subsystem ? subsystem : module;
}

struct evidence {
	const struct classifier *classifier;
	const struct symbols *symbols;
	struct tally drivers;
};

static const char *subsystem_of(const struct evidence *evidence, const struct function *function,
				struct match by_name)
{
	const struct rules *own = &evidence->classifier->own,
			   *builtin = &evidence->classifier->builtin;
	const char *subsystem = rules_match_function(own, function->name).subsystem;
	const struct symtab *table = evidence->symbols ? &evidence->symbols->kernel : NULL;

	if (!subsystem && own->count > 0 && function_is_in_module(function))
		subsystem = rules_match_module(own, function->module);
	if (!subsystem && function->subsystem[0])
		return function->subsystem;

	/* Old kernels idle in the "processor" module. */
	if (!subsystem && function_is_in_module(function) && !(by_name.roles & ROLE_IDLE))
		subsystem = subsystem_of_module(builtin, function->module, &evidence->drivers);
	if (subsystem && !equal(subsystem, LIKE_THE_KERNEL))
		return subsystem;
	if (table && function_is_in_module(function))
		table = symbols_find_module(evidence->symbols, function->module);
	subsystem = by_name.subsystem;
	if (!subsystem && table && function->size > 0 && !evidence->classifier->roles_only)
		subsystem = ask_neighbours(builtin, table, function->address);
	return subsystem ? subsystem : SUBSYSTEM_OTHER;
}

static void judge_hypercalls(const struct classifier *classifier, struct profile *profile)
{
	unsigned idle_percent;

	if (!estimate_idle_hypercalls(profile, &idle_percent))
		return;
	for (size_t i = 0; i < profile->function_count; i++) {
		struct function *function = &profile->functions[i];

		if (!(function->roles & ROLE_MAY_IDLE) ||
		    rules_match_function(&classifier->own, function->name).subsystem)
			continue;
		function->subsystem = tally_intern(
			&profile->strings, idle_percent >= 50 ? SUBSYSTEM_IDLE : SUBSYSTEM_OTHER);
		function->roles = idle_percent >= 50 ? ROLE_MAY_IDLE | ROLE_IDLE : ROLE_MAY_IDLE;
	}
}

/*
 * A register holds the caller only for a while, and only names can tell when it did not. Ticks that
 * have no name yet keep their callers, to be judged later.
 */
static void drop_false_callers(struct profile *profile)
{
	bool may_be_stale = warnings_have(&profile->warnings, WARNING_STALE_CALLERS);

	for (size_t i = 0; i < profile->spot_count; i++) {
		struct spot *spot = &profile->spots[i];
		const struct function *own = &profile->functions[spot->function];
		bool is_leaf = own->roles & LEAF_ROLES && !(own->roles & ROLE_ENTERS_SOFTIRQ);
		const uint32_t *callers;

		if (profile_callers(profile, spot, &callers) != 1 || function_is_nameless(own))
			continue;
		if (callers[0] == spot->function ||
		    function_is_outside(&profile->functions[callers[0]]) ||
		    (may_be_stale && !is_leaf))
			spot->chain = 0;
	}
	profile_tidy(profile);
}

void classify(struct classifier *classifier, struct profile *profile, const struct symbols *symbols,
	      const char *root)
{
	struct evidence evidence = { .classifier = classifier, .symbols = symbols };

	if (classifier->builtin.count == 0)
		rules_add_builtin(&classifier->builtin, classifier->roles_only);
	find_network_drivers(&evidence.drivers, &profile->counters, root);
	for (size_t i = 0; i < profile->function_count; i++) {
		struct function *function = &profile->functions[i];
		struct match match;

		if (function_is_outside(function))
			continue;
		match = rules_match_function(&classifier->builtin, function->name);
		if (!match.subsystem && !function_is_in_module(function) &&
		    !rules_match_function(&classifier->own, function->name).subsystem)
			match.roles |= ROLE_IS_GUESSED;
		function->subsystem =
			tally_intern(&profile->strings, subsystem_of(&evidence, function, match));
		/* The user's rules and a snapshot have the last word on what is idle. */
		function->roles = match.roles & ~(unsigned)ROLE_IDLE;
		if (equal(function->subsystem, SUBSYSTEM_IDLE))
			function->roles |= ROLE_IDLE;
	}
	tally_deinit(&evidence.drivers);
	judge_hypercalls(classifier, profile);
	if (has_register_callers(profile))
		drop_false_callers(profile);
	infer_contexts(profile);
}
