/* The running kernel: which source to use, one window, and a window per interval. */
#ifndef KTICKS_CLI_LIVE_H
#define KTICKS_CLI_LIVE_H

#include "cli/run.h"
#include "cli/waiting.h"

/* How a command wants its ticks. */
struct needs {
	bool offsets;     /* inside functions */
	bool subsystems;  /* all of them right, not just idle */
	bool all_symbols; /* left in the loaded afterwards */
	bool timeline;
	bool is_one_of_many; /* inputs, which share -m, --since and --until */
	bool prefers_sampler;
	bool ticks_optional; /* go on with the counter files alone if need be */
	uint64_t default_window_ms;
};

/* A WHAT, loaded. A zeroed struct is empty. */
struct loaded {
	struct profile profile;
	struct symbols symbols; /* empty for a snapshot or a log */
	struct timeline timeline;
};

struct search search_for(const struct run *run, const struct needs *needs);

bool check_proc_is_mounted(const char *root, struct error *error);

/* With nothing, -d or a COMMAND on the command line. */
bool measure_live(struct run *run, const struct needs *needs, struct loaded *loaded);

enum verdict { GO_ON, TRY_AGAIN_LATER, ALL_DONE, GIVE_UP };

struct series {
	void *context;
	uint64_t default_interval_ms;
	bool is_unattended; /* a failed reading is reported, and the next one tried */
	/* Given each interval's profile, which it may keep by moving it. */
	enum verdict (*take)(struct run *run, void *context, struct profile *profile);
	/* May be NULL. Called at the start and when woken early. False ends the series. */
	bool (*attend)(struct run *run, void *context, enum wake wake);
	int keyboard;
};

/* Until --count, a signal, or the verdict. Ctrl-C still yields the interval in hand. */
bool measure_series(struct run *run, const struct needs *needs, struct series *series);

#endif
