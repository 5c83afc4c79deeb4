#include "base/suggest.h"

#include <string.h>

#include "base/parse.h"

#define LONGEST_WORD 64

/* Edits needed to turn a into b, where swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];

	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			uint64_t best = i + j;

			if (i > 0 && j > 0) {
				best = min_u64(cost[i - 1][j], cost[i][j - 1]) + 1;
				best = min_u64(best, (uint64_t)cost[i - 1][j - 1] +
							     (a[i - 1] != b[j - 1]));
			}
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = min_u64(best, cost[i - 2][j - 2] + 1U);
			cost[i][j] = (uint8_t)best;
		}
	}
	return cost[a_length][b_length];
}

/* NOT_FOUND when the name is too different to be what was meant. */
static size_t distance_to(const char *typed, const char *name)
{
	size_t length = strlen(typed), name_length = strlen(name);
	size_t allowed = length <= 5 ? 1 : length <= 12 ? 2 : 3;

	if (length <= LONGEST_WORD && name_length <= LONGEST_WORD &&
	    name_length <= length + allowed && length <= name_length + allowed) {
		size_t edits = edit_distance(typed, length, name, name_length);

		if (edits <= allowed)
			return edits;
	}
	return length >= 3 && strstr(name, typed) ? allowed + name_length - length : NOT_FOUND;
}

void suggestions_offer(struct suggestions *suggestions, const char *name)
{
	size_t distance = distance_to(suggestions->typed, name);

	for (size_t i = 0; i < SUGGESTION_COUNT && distance != NOT_FOUND && name; i++) {
		const char *held = suggestions->names[i];
		size_t held_distance = suggestions->distances[i];

		if (held && equal(held, name))
			return;
		if (!held || distance < held_distance) {
			suggestions->names[i] = name;
			suggestions->distances[i] = distance;
			name = held;
			distance = held_distance;
		}
	}
}

char *suggestions_phrase(const struct suggestions *suggestions, const char *prefix)
{
	struct text phrase = { 0 };

	for (size_t i = 0; i < SUGGESTION_COUNT && suggestions->names[i]; i++)
		text_printf(&phrase, "%s%s%s", i ? " or " : "; did you mean ", prefix,
			    suggestions->names[i]);
	if (phrase.length > 0)
		text_add_char(&phrase, '?');
	return text_release(&phrase);
}
