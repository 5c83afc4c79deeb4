#include "cli/repaint.h"

#include <string.h>

#define CLEAR_SCREEN "\033[H\033[J"
#define CLEAR_TO_END "\033[K"
/* Moving the cursor costs about as much as sending this many characters again. */
#define MOVE_BYTES 8

struct line {
	const char *text;
	size_t length;
};

/* Past the last line, all are empty. */
static struct line take_line(const char **lines)
{
	struct line line = { *lines, strcspn(*lines, "\n") };

	*lines += line.length + (line.text[line.length] == '\n');
	return line;
}

/* Whether each of its bytes is one column. */
static bool is_plain(struct line line)
{
	for (size_t i = 0; i < line.length; i++)
		if (line.text[i] < ' ' || line.text[i] > '~')
			return false;
	return true;
}

static void move_to(struct text *codes, size_t row, size_t column)
{
	text_printf(codes, "\033[%zu;%zuH", row + 1, column + 1);
}

static bool differs_at(struct line before, struct line after, size_t column)
{
	return after.text[column] != (column < before.length ? before.text[column] : ' ');
}

static void add_differences(struct text *codes, size_t row, struct line before, struct line after)
{
	size_t cursor = NOT_FOUND;

	for (size_t column = 0; column < after.length; column++) {
		if (!differs_at(before, after, column))
			continue;
		if (cursor == NOT_FOUND || column - cursor > MOVE_BYTES)
			move_to(codes, row, cursor = column);
		text_add_bytes(codes, after.text + cursor, column + 1 - cursor);
		cursor = column + 1;
	}
	if (after.length < before.length) {
		if (cursor != after.length)
			move_to(codes, row, after.length);
		text_add(codes, CLEAR_TO_END);
	}
}

static void add_line(struct text *codes, size_t row, struct line before, struct line after)
{
	if (is_plain(before) && is_plain(after)) {
		add_differences(codes, row, before, after);
	} else if (before.length != after.length ||
		   memcmp(before.text, after.text, after.length) != 0) {
		/* Clearing afterwards would erase the last column of a full line. */
		move_to(codes, row, 0);
		text_add(codes, CLEAR_TO_END);
		text_add_bytes(codes, after.text, after.length);
	}
}

void add_repaint(struct text *codes, const char *before, const char *after, size_t rows)
{
	if (!before) {
		text_add(codes, CLEAR_SCREEN);
		before = "";
	}
	for (size_t row = 0; row < rows; row++) {
		struct line old = take_line(&before);

		add_line(codes, row, old, take_line(&after));
	}
	if (codes->length > 0)
		move_to(codes, rows - 1, 0);
}
