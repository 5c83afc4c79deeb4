#include "analysis/rules.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/roles.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/memory.h"
#include "base/parse.h"
#include "symbols/naming.h"

#define LONGEST_NAME 512
#define EXACT_WEIGHT 1000
#define ANCHOR_WEIGHT 4

void rules_deinit(struct rules *rules)
{
	free(rules->list);
	tally_deinit(&rules->strings);
	memset(rules, 0, sizeof *rules);
}

/* A pattern with fewer than two leading characters is chained with '*' in their place. */
static size_t chain_of(char first, char second)
{
	return ((size_t)(unsigned char)first * 37 + (unsigned char)second) % RULE_CHAINS;
}

/* `rule` says what a match means. */
static void add_pattern(struct rules *rules, struct rule rule, const char *pattern, size_t length)
{
	size_t skipped = strspn(pattern, pattern[0] == '*' ? "*" : "_."), stars = 0;
	bool floating = pattern[0] == '*' && skipped < length;

	uint32_t *chain;

	skipped = (size_t)min_u64(skipped, length - 1);
	rule.pattern = pattern + skipped;
	rule.length = (uint32_t)(length - skipped);
	for (size_t i = 0; i < rule.length; i++)
		stars += rule.pattern[i] == '*';
	rule.literal = (uint32_t)strcspn(rule.pattern, "* \t");
	rule.weight = (uint32_t)(rule.length - stars) + (floating ? 0
							 : stars  ? ANCHOR_WEIGHT
								  : EXACT_WEIGHT);
	chain = floating ? rules->floating : rules->anchored;
	chain += chain_of(rule.pattern[0],
			  rule.length > 1 && rule.pattern[0] != '*' ? rule.pattern[1] : '*');
	rule.next = *chain;
	rules->list = grow(rules->list, rules->count, sizeof *rules->list);
	rules->list[rules->count++] = rule;
	*chain = (uint32_t)rules->count;
}

/* The patterns must outlive the rules. */
static void add_patterns(struct rules *rules, struct rule meaning, const char *patterns)
{
	for (size_t length; *(patterns += strspn(patterns, " \t")); patterns += length) {
		length = strcspn(patterns, " \t");
		add_pattern(rules, meaning, patterns, length);
	}
}

/* False if the line has no pattern. */
static bool add_line(struct rules *rules, const char *line)
{
	size_t length = strcspn(line, " \t"), before = rules->count;
	const char *subsystem =
		tally_string(&rules->strings, tally_add(&rules->strings, line, length, 0));

	add_patterns(rules, (struct rule){ .subsystem = subsystem }, line + length);
	return rules->count > before;
}

void rules_add_builtin(struct rules *rules, bool roles_only)
{
	for (const struct role_rule *row = role_rules; row->patterns; row++)
		add_patterns(rules,
			     (struct rule){ .subsystem = row->subsystem, .roles = row->role },
			     row->patterns);
	for (const char *const *line = builtin_rule_lines; *line && !roles_only; line++)
		add_line(rules, *line);
}

static bool is_subsystem_name(const char *line)
{
	size_t length = strcspn(line, " \t");

	return strcspn(line, "*[]$@:") >= length;
}

/* Module names are matched with _ for -. */
static void canonicalize_modules(char *line)
{
	bool in_brackets = false;

	for (; *line; line++) {
		in_brackets = *line == '[' || (in_brackets && *line != ']');
		if (in_brackets && *line == '-')
			*line = '_';
	}
}

bool rules_add_file(struct rules *rules, const char *path, struct error *error)
{
	struct input input;
	char *line;

	if (!input_open(&input, path, error))
		return false;
	while ((line = input_line(&input))) {
		line[strcspn(line, "#")] = '\0';
		line = skip_blanks(line);
		/* What a shell prompt leaves of a pasted line. */
		if (*line == '\0' || matches_any("$* *@*:* [*@*", line))
			continue;
		canonicalize_modules(line);
		if (!is_subsystem_name(line) ||
		    !add_line(rules, tally_intern(&rules->strings, line)))
			input_fail(&input, "expected a subsystem and then patterns, as in "
					   "'driver mynic_* [mynic]'");
		if (rules->count > MAX_RULES || input.bytes_read > MAX_SMALL_FILE_BYTES)
			input_fail(&input,
				   "is over the limit of %" PRIu32 " patterns or %" PRIu32
				   " MiB; use wider patterns",
				   MAX_RULES, MAX_SMALL_FILE_BYTES >> 20);
	}
	return input_close(&input);
}

/* What has matched so far. */
struct matching {
	const struct rule *best; /* of those that give a subsystem */
	unsigned roles;
};

/* Of equal weights the later rule wins, so a second file can correct the first. */
static bool beats(const struct rule *rule, const struct rule *best)
{
	return !best || rule->weight > best->weight ||
	       (rule->weight == best->weight && rule > best);
}

static void search_chain(const struct rules *rules, uint32_t next, const char *name,
			 struct matching *found)
{
	for (; next; next = rules->list[next - 1].next) {
		const struct rule *rule = &rules->list[next - 1];

		/* Most of a chain differs in the third character, which is cheap to see. */
		if (rule->literal > 2 && name[0] && name[1] && rule->pattern[2] != name[2])
			continue;
		if ((rule->subsystem && !beats(rule, found->best)) ||
		    !matches(rule->pattern, rule->length, name))
			continue;
		if (rule->subsystem)
			found->best = rule;
		else
			found->roles |= rule->roles;
	}
}

static void search_at(const struct rules *rules, const uint32_t *chains, const char *name,
		      struct matching *found)
{
	search_chain(rules, chains[chain_of(name[0], name[1])], name, found);
	search_chain(rules, chains[chain_of(name[0], '*')], name, found);
}

struct match rules_match_function(const struct rules *rules, const char *name)
{
	char bare[LONGEST_NAME + 1];
	struct matching found = { 0 };
	size_t length;

	name += strspn(name, "_.");
	length = rules->count ? (size_t)min_u64(bare_name(name).length, LONGEST_NAME) : 0;
	if (length == 0)
		return (struct match){ 0 };
	memcpy(bare, name, length);
	bare[length] = '\0';
	search_at(rules, rules->anchored, bare, &found);
	search_chain(rules, rules->anchored[chain_of('*', '*')], bare, &found);
	for (const char *tail = bare; *tail; tail++)
		if (rules->floating[chain_of(tail[0], tail[1])] |
		    rules->floating[chain_of(tail[0], '*')])
			search_at(rules, rules->floating, tail, &found);
	if (!found.best)
		return (struct match){ .roles = found.roles };
	return (struct match){ found.best->subsystem, found.roles | found.best->roles };
}

const char *rules_match_module(const struct rules *rules, const char *module)
{
	char *canonical = canonical_module_name(module), *name = format_string("[%s]", canonical);
	struct matching found = { 0 };

	search_at(rules, rules->anchored, name, &found);
	free(name);
	free(canonical);
	return found.best ? found.best->subsystem : NULL;
}
