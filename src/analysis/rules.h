/* Patterns that give a name its subsystem and its roles. A zeroed struct has none. */
#ifndef KTICKS_ANALYSIS_RULES_H
#define KTICKS_ANALYSIS_RULES_H

#include "base/error.h"
#include "base/tally.h"

/* A module in this "subsystem" has its functions classified as the kernel's are. */
#define LIKE_THE_KERNEL "vmlinux"

struct rule {
	const char *subsystem; /* may be NULL */
	unsigned roles;
	const char *pattern;      /* not NUL-terminated; without its leading star */
	uint32_t length, literal; /* in all, and before the first star */
	uint32_t weight;          /* of several that match, the heaviest wins */
	uint32_t next;            /* in its chain: a number plus one, or 0 */
};

#define RULE_CHAINS 1024

/* Rules are chained by their first two characters, so a name meets only a few of them. */
struct rules {
	struct rule *list;
	size_t count;
	uint32_t anchored[RULE_CHAINS], floating[RULE_CHAINS];
	struct tally strings;
};

/* One line per string, in the format of a --rules file. Ends with NULL. */
extern const char *const builtin_rule_lines[];

void rules_deinit(struct rules *rules);
/* With `roles_only`, just enough to tell busy ticks from idle ones, which is much quicker. */
void rules_add_builtin(struct rules *rules, bool roles_only);
bool rules_add_file(struct rules *rules, const char *path, struct error *error);

struct match {
	const char *subsystem; /* of the heaviest rule that gives one, or NULL */
	unsigned roles;        /* of that rule, and of all that give no subsystem */
};

struct match rules_match_function(const struct rules *rules, const char *name);
/* The subsystem, or NULL. */
const char *rules_match_module(const struct rules *rules, const char *module);

#endif
