/* The command line. Options are listed once, for the parser and for --help. */
#ifndef KTICKS_CLI_OPTIONS_H
#define KTICKS_CLI_OPTIONS_H

#include "formats/formats.h"
#include "profile/given_maps.h"

enum option_id {
	OPTION_DURATION,
	OPTION_INTERVAL,
	OPTION_COUNT,
	OPTION_MAP,
	OPTION_FORCE,
	OPTION_FORMAT,
	OPTION_OUTPUT,
	OPTION_TOP,
	OPTION_BY,
	OPTION_MODULE,
	OPTION_RULES,
	OPTION_SOURCE,
	OPTION_RATE,
	OPTION_CPU,
	OPTION_CALLERS,
	OPTION_SINCE,
	OPTION_UNTIL,
	OPTION_TIMELINE,
	OPTION_KEEP,
	OPTION_MAX_SIZE,
	OPTION_FAIL_ABOVE,
	OPTION_NET_PROFILE,
	OPTION_ROOT,
	OPTION_HELP,
	OPTION_VERSION,
	OPTIONS_IN_ALL
};

#define OPTION(name) (UINT32_C(1) << OPTION_##name)

struct option_spec {
	char letter;
	const char *name;
	const char *value; /* what it takes, or NULL */
	const char *help;
};

extern const struct option_spec option_specs[OPTIONS_IN_ALL];

struct limit {
	char *metric;
	uint64_t thousandths;
};

struct options {
	uint32_t given;                   /* a set of OPTION() */
	const char *text[OPTIONS_IN_ALL]; /* the last value of each, or NULL */
	uint64_t number[OPTIONS_IN_ALL];  /* the same, parsed; times are in milliseconds */
	struct given_maps maps;
	const char **rule_files;
	size_t rule_file_count;
	struct limit *limits;
	size_t limit_count;

	const char **words; /* the command and its operands */
	size_t word_count;
	char **child;       /* what follows "--", or NULL */
	char **readprofile; /* the word readprofile and what follows it, or NULL */
};

bool options_parse(struct options *options, char **arguments, struct error *error);
void options_deinit(struct options *options);

#endif
