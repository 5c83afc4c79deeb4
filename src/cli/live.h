/* The running kernel: one window, or a window per interval. */
#ifndef KTICKS_CLI_LIVE_H
#define KTICKS_CLI_LIVE_H

#include "cli/waiting.h"
#include "cli/what.h"

/* For a WHAT that is the running kernel. The symbols that named the ticks are left in `symbols`. */
bool measure_live(struct run *run, const struct what *what, enum detail detail,
		  struct profile *profile, struct symbols *symbols);

enum verdict { GO_ON, TRY_AGAIN_LATER, ALL_DONE, GIVE_UP };

struct series {
	void *context;

	bool is_unattended; /* a failed reading is reported, and the next one tried */
	/* Given each interval's profile, which it may keep by moving it. */
	enum verdict (*take)(struct run *run, void *context, struct profile *profile);
	/* May be NULL. Called at the start and when woken early. False ends the series. */
	bool (*attend)(struct run *run, void *context, enum wake wake);
	int keyboard;
	uint64_t interval_ms; /* measure_series() sets it, and `attend` may change it */
};

/* Until --count, a signal, or the verdict. Ctrl-C still yields the interval in hand. */
bool measure_series(struct run *run, enum detail detail, struct series *series);

#endif
