/* Key presses, from the bytes that a terminal sends. */
#ifndef KTICKS_CLI_KEYS_H
#define KTICKS_CLI_KEYS_H

#include "base/common.h"

/* Any other key is its byte. */
enum {
	KEY_REDRAW = 'L' - '@',
	KEY_ENTER = '\n',
	KEY_ERASE_ALL = 'U' - '@',
	KEY_ESCAPE = '\033',
	KEY_ERASE = 127,
	KEY_UP = 256,
	KEY_DOWN,
	KEY_RIGHT,
	KEY_LEFT,
	KEY_HOME,
	KEY_END,
	KEY_PAGE_UP,
	KEY_PAGE_DOWN,
	KEY_UNKNOWN,
	KEY_NONE, /* the keyboard has gone */
};

bool key_is_waiting(int keyboard);
/* Call it only when there is something to read. */
int read_key(int keyboard);

#endif
