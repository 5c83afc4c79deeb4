#include "analysis/rules.h"

#include <stdlib.h>
#include <string.h>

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

static void add_pattern(struct rules *rules, const char *subsystem, const char *pattern,
			size_t length)
{
	size_t skipped = strspn(pattern, pattern[0] == '*' ? "*" : "_."), stars = 0;
	bool floating = pattern[0] == '*' && skipped < length;
	struct rule rule = { .subsystem = subsystem };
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

/* The line must outlive the rules. False if it has no pattern. */
static bool add_line(struct rules *rules, const char *line)
{
	size_t length = strcspn(line, " \t"), before = rules->count;
	const char *subsystem =
		tally_string(&rules->strings, tally_add(&rules->strings, line, length, 0));

	for (line += length; *(line += strspn(line, " \t")); line += length) {
		length = strcspn(line, " \t");
		add_pattern(rules, subsystem, line, length);
	}
	return rules->count > before;
}

void rules_add_builtin(struct rules *rules, bool idle_only)
{
	for (const char *const *line = builtin_rule_lines; *line; line++)
		if (!idle_only || starts_with(*line, "idle "))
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

/* Of equal weights the later rule wins, so a second file can correct the first. */
static const struct rule *search_chain(const struct rules *rules, uint32_t next, const char *name,
				       const struct rule *best)
{
	for (; next; next = rules->list[next - 1].next) {
		const struct rule *rule = &rules->list[next - 1];

		/* Most of a chain differs in the third character, which is cheaper to see than to
		 * match. */
		if (rule->literal > 2 && name[0] && name[1] && rule->pattern[2] != name[2])
			continue;
		if ((!best || rule->weight > best->weight ||
		     (rule->weight == best->weight && rule > best)) &&
		    matches(rule->pattern, rule->length, name))
			best = rule;
	}
	return best;
}

static const struct rule *search_at(const struct rules *rules, const uint32_t *chains,
				    const char *name, const struct rule *best)
{
	best = search_chain(rules, chains[chain_of(name[0], name[1])], name, best);
	return search_chain(rules, chains[chain_of(name[0], '*')], name, best);
}

const char *rules_match_function(const struct rules *rules, const char *name)
{
	char bare[LONGEST_NAME + 1];
	size_t length;
	const struct rule *best;

	if (rules->count == 0)
		return NULL;
	name += strspn(name, "_.");
	length = (size_t)min_u64(length_without_suffixes(name), LONGEST_NAME);
	if (length == 0)
		return NULL;
	memcpy(bare, name, length);
	bare[length] = '\0';
	best = search_at(rules, rules->anchored, bare, NULL);
	best = search_chain(rules, rules->anchored[chain_of('*', '*')], bare, best);
	for (const char *tail = bare; *tail; tail++)
		if (rules->floating[chain_of(tail[0], tail[1])] |
		    rules->floating[chain_of(tail[0], '*')])
			best = search_at(rules, rules->floating, tail, best);
	return best ? best->subsystem : NULL;
}

const char *rules_match_module(const struct rules *rules, const char *module)
{
	char *canonical = canonical_module_name(module), *name = format_string("[%s]", canonical);
	const struct rule *best = search_at(rules, rules->anchored, name, NULL);

	free(name);
	free(canonical);
	return best ? best->subsystem : NULL;
}
