#include "system/stalls.h"

#include "base/parse.h"
#include "base/text.h"

struct stall stall_at(const struct grid *stalls, size_t row)
{
	struct stall stall = { .ms = grid_value(stalls, row, STALL_MS),
			       .pause_ms = grid_value(stalls, row, PAUSE_MS) };

	stall.copy = grid_row_words(&stalls->rows[row], stall.words, STALL_PROCESS);
	stall.words[STALL_PROCESS] = after_words(grid_description(stalls, row), STALL_PROCESS);
	return stall;
}

char *describe_stall(const char *const *words)
{
	struct text text = { 0 };

	for (size_t i = 0; i < STALL_PROCESS; i++)
		text_printf(&text, "%s ", words[i] && words[i][0] ? words[i] : "-");
	text_add(&text, words[STALL_PROCESS]);
	return text_release(&text);
}

size_t longest_stall(const struct grid *stalls, size_t column)
{
	size_t longest = NOT_FOUND;

	for (size_t row = 0; row < stalls->labels.count; row++)
		if (grid_value(stalls, row, column) >
		    (longest == NOT_FOUND ? 0 : grid_value(stalls, longest, column)))
			longest = row;
	return longest;
}
