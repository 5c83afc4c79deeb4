/* WHAT: which ticks the command line asks for. */
#ifndef KTICKS_CLI_WHAT_H
#define KTICKS_CLI_WHAT_H

#include "cli/run.h"

enum what_kind {
	WHAT_RUNNING, /* the running kernel, as far back as its source can tell */
	WHAT_WINDOW,
	WHAT_COMMAND,
	WHAT_INPUT, /* a snapshot, a buffer, or a folder that mirrors / */
	WHAT_LOG,
	WHAT_DIFFERENCE,
};

struct what {
	enum what_kind kind;
	uint64_t window_ms;
	char **command;
	const char *path, *older; /* borrowed; for a difference, NEW and OLD */
	bool takes_rest;          /* of a log: all that is not in the span */
};

/* From the options, and the operands that are left for it. */
bool what_parse(struct what *what, struct run *run, const char *const *words, size_t count);
/* For a command that takes several, side by side. They share the options, so check those first. */
struct what what_of_operand(const char *path);
bool check_span_options(struct run *run);

bool is_log(const char *path);

#endif
