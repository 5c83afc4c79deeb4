/*
 * A series on a terminal: the newest interval, redrawn in place. It has the keys that every such
 * screen shares, and a command adds its own.
 */
#ifndef KTICKS_CLI_DISPLAY_H
#define KTICKS_CLI_DISPLAY_H

#include "cli/keys.h"
#include "cli/live.h"

struct display;

/* A question on the last line. */
struct prompt {
	const char *words;
	void (*take)(struct display *display, const char *typed);
	bool takes_each_key; /* and then "" if it is called off; else it waits for Enter */
};

struct display {
	/* The command sets these. */
	struct run *run;
	void *context;
	const char *hint, *help; /* a line of its keys, and a line about each */
	/* Returns how many of its first lines stay put, if it is too long and is scrolled. */
	size_t (*compose)(struct display *display, struct document *document);
	/* May be NULL. False leaves the key to the display. */
	bool (*press)(struct display *display, int key);
	/* May be NULL. Given each interval, even during a pause. */
	enum verdict (*judge)(struct run *run, const struct findings *findings);

	struct series series;
	uint64_t intervals; /* that have been shown; until there are enough, the next two are empty
			     */
	struct profile shown, previous;
	struct findings findings; /* of what is shown */
	bool is_paused, shows_help;
	size_t scrolled; /* in lines */
	const struct prompt *prompt;
	struct text typed, message;
};

static inline bool suits_display(const struct run *run)
{
	return run->format->medium == FOR_SCREEN && has_smart_terminal(run);
}

/* Until q, or whatever else ends a series. */
bool display_series(struct display *display);
void display_ask(struct display *display, const struct prompt *prompt, const char *first_answer);
/* How far down a key moves, or 0 if it is no such key. */
int64_t lines_moved_by(int key);

#endif
