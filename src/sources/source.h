/* What a source of ticks is. Each has a file of its own, and a row in sources.c. */
#ifndef KTICKS_SOURCES_SOURCE_H
#define KTICKS_SOURCES_SOURCE_H

#include "base/error.h"
#include "sources/samples.h"

enum ability {
	/* It counts since boot or reset, whatever profile= named, and a window is a difference. */
	IS_CUMULATIVE = 1 << 0,
	/* It gives absolute program counters, and so sees inside modules. */
	IS_EXACT = 1 << 1,
	SETS_RATE = 1 << 2,
	CHOOSES_CPUS = 1 << 3,
	GIVES_CALLERS = 1 << 4,
	/* It is there only because someone put it there, to see what a cheaper one cannot. */
	NEEDS_MODULE = 1 << 5,
	/* It counts packets and not time, so it is never a stand-in for another. */
	COUNTS_DROPS = 1 << 6,
	/* It is another tool's table, with names and shares but no places. */
	IS_LISTING = 1 << 7,
	/* Those of GIVES_LABEL() follow. */
	FIRST_LABEL_ABILITY = 1 << 8,
};

#define GIVES_LABEL(label) ((unsigned)FIRST_LABEL_ABILITY << (label))

/*
 * A prime, so that it drifts against every HZ instead of beating with it. A higher rate costs
 * more, and under-counts code that holds up interrupts for longer than a period.
 */
#define DEFAULT_RATE_HZ 491
#define HIGHEST_RATE_HZ 100000

struct source_options {
	const char *root;
	uint64_t rate_hz;
	const char *cpus; /* a list such as 0,2-3; NULL for all */
	bool callers;
	bool cheap_callers; /* only if they cost little */
	bool contexts;      /* even where that takes call chains */
	bool holdups;
};

/* When a source must be read next, so that it loses nothing. */
struct read_by {
	uint64_t ms;
	int descriptor; /* or as soon as this is readable; may be -1 */
};

struct source {
	const char *name;    /* for --source, and in snapshots */
	const char *title;   /* in a heading */
	const char *meaning; /* of a count; NULL if profile= decides */
	unsigned abilities;

	/* Whether it can be used. Like open(), it says what is missing and what to do. */
	bool (*probe)(const char *root, struct error *error);
	/* Returns its state, or NULL. It does not count yet. */
	void *(*open)(const struct source_options *options, struct error *error);
	void (*start)(void *state); /* may be NULL */
	/* Adds what it has counted since the last call, or in all if it is cumulative. */
	bool (*read)(void *state, struct samples *samples, struct error *error);
	struct read_by (*read_by)(const void *state); /* NULL if it can wait for ever */
	/* Called now and then, right after read(). `online` has MAX_CPUS members. May be NULL. */
	void (*follow_cpus)(void *state, const bool *online);
	void (*close)(void *state);
};

/* These take NULL for no source. */
static inline const char *source_name(const struct source *source)
{
	return source ? source->name : "";
}
static inline bool source_can(const struct source *source, unsigned abilities)
{
	return source && (source->abilities & abilities) == abilities;
}

#endif
