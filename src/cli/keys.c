#include "cli/keys.h"

#include <poll.h>

#include "base/files.h"
#include "base/parse.h"

/* Escape is a key, and also starts the others. A slow line needs this long for their next byte. */
#define SEQUENCE_PATIENCE_MS 100
#define LONGEST_SEQUENCE 16

/* A byte that came soon after Escape, and proved to be a key of its own. */
static char held;

static bool byte_comes_within(int keyboard, int milliseconds)
{
	struct pollfd watched = { keyboard, POLLIN, 0 };

	return poll(&watched, 1, milliseconds) > 0;
}

bool key_is_waiting(int keyboard)
{
	return held || byte_comes_within(keyboard, 0);
}

static char next_in_sequence(int keyboard)
{
	char byte = '\0';

	if (byte_comes_within(keyboard, SEQUENCE_PATIENCE_MS))
		read_some(keyboard, &byte, 1);
	return byte;
}

/* What follows ESC [ or ESC O: any numbers, and then a letter or a tilde. */
static int read_sequence(int keyboard)
{
	static const struct {
		const char *endings;
		int key;
	} known[] = { { "*A", KEY_UP },      { "*B", KEY_DOWN },       { "*C", KEY_RIGHT },
		      { "*D", KEY_LEFT },    { "*H 1~ 7~", KEY_HOME }, { "*F 4~ 8~", KEY_END },
		      { "5~", KEY_PAGE_UP }, { "6~", KEY_PAGE_DOWN },  { "M", KEY_ENTER } };
	char sequence[LONGEST_SEQUENCE + 1] = "";
	size_t length = 0;

	do
		sequence[length] = next_in_sequence(keyboard);
	while ((is_digit(sequence[length]) || sequence[length] == ';') &&
	       ++length < LONGEST_SEQUENCE);
	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (matches_any(known[i].endings, sequence))
			return known[i].key;
	return KEY_UNKNOWN;
}

int read_key(int keyboard)
{
	char byte = held;

	held = '\0';
	if (!byte && read_some(keyboard, &byte, 1) <= 0)
		return KEY_NONE;
	if (byte == KEY_ESCAPE) {
		byte = next_in_sequence(keyboard);
		if (byte == '[' || byte == 'O')
			return read_sequence(keyboard);
		held = byte;
		return KEY_ESCAPE;
	}
	return byte == '\r' ? KEY_ENTER : byte == '\b' ? KEY_ERASE : (unsigned char)byte;
}
