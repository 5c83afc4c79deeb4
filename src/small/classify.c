/*
 * In the place of analysis/subsystems.c and analysis/rules.c. It finds what is idle and the roles
 * that a measurement needs. Subsystems are left to the machine that reads the snapshot.
 */
#include "analysis/contexts.h"
#include "analysis/subsystems.h"
#include "base/memory.h"
#include "base/parse.h"
#include "symbols/naming.h"

#include <stdlib.h>
#include <string.h>

static unsigned roles_of(const char *name)
{
	const char *start = name + strspn(name, "_.");
	char *bare = copy_bytes(start, bare_name(start).length);
	unsigned roles = 0;

	for (const struct role_rule *rule = role_rules; rule->patterns; rule++)
		roles |= matches_any(rule->patterns, bare) ? rule->role : 0;
	free(bare);
	return roles;
}

void classify(struct classifier *classifier, struct profile *profile, const struct symbols *symbols,
	      const char *root)
{
	(void)classifier, (void)symbols, (void)root;
	for (size_t i = 0; i < profile->function_count; i++) {
		struct function *function = &profile->functions[i];

		function->roles = roles_of(function->name);
		if (!function->subsystem[0] && function_is_idle(function))
			function->subsystem = tally_intern(&profile->strings, SUBSYSTEM_IDLE);
		/* A snapshot has the last word on what is idle. */
		function->roles &= ~(unsigned)ROLE_IDLE;
		function->roles |= equal(function->subsystem, SUBSYSTEM_IDLE) ? ROLE_IDLE : 0;
	}
	infer_contexts(profile);
}

void classifier_deinit(struct classifier *classifier)
{
	(void)classifier;
}

bool rules_add_file(struct rules *rules, const char *path, struct error *error)
{
	(void)rules, (void)path, (void)error;
	return false;
}
