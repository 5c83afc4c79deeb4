/* The running kernel: one window, or a window per interval. */
#ifndef KTICKS_CLI_LIVE_H
#define KTICKS_CLI_LIVE_H

#include "cli/load.h"
#include "cli/waiting.h"

/* While COMMAND runs, or for a time, or else as far back as the source can tell. */
bool measure_live(struct run *run, struct loaded *loaded);

enum verdict { GO_ON, TRY_AGAIN_LATER, ALL_DONE, GIVE_UP };

struct series {
	void *context;
	/* Given each interval's profile, which it may keep by moving it. */
	enum verdict (*take)(struct run *run, void *context, struct profile *profile);
	/* May be NULL. Called at the start and when woken early. False ends the series. */
	bool (*attend)(void *context, enum wake wake);
	bool is_unattended; /* a failed reading is reported, and the next one tried */

	/* measure_series() sets these, and `attend` may change them. */
	int keyboard;
	uint64_t interval_ms;
};

/* Until --count, a signal, or the verdict. Ctrl-C still yields the interval in hand. */
bool measure_series(struct run *run, enum detail detail, struct series *series);

#endif
