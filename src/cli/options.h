/* The command line. commands/help.c says what each option means. */
#ifndef KTICKS_CLI_OPTIONS_H
#define KTICKS_CLI_OPTIONS_H

#include "document/document.h"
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
	/* The table of dimensions gives the filters, each this plus its id. */
	OPTION_FILTER,
	OPTION_BUSY = OPTION_FILTER + DIMENSION_COUNT,
	OPTION_RULES,
	OPTION_SOURCE,
	OPTION_RATE,

	OPTION_CALLERS,
	OPTION_SINCE,
	OPTION_UNTIL,
	OPTION_TIMELINE,
	OPTION_KEEP,
	OPTION_MAX_SIZE,
	OPTION_MAX_AGE,
	OPTION_FAIL_ABOVE,
	OPTION_NET_PROFILE,
	OPTION_ROOT,
	OPTION_HELP,
	OPTION_VERSION,
	OPTIONS_IN_ALL
};

/* Sets of options. */
#define OPTION(name) (UINT64_C(1) << OPTION_##name)
#define FILTER(dimension) (OPTION(FILTER) << (dimension))
#define ALL_FILTERS (FILTER(DIMENSION_COUNT) - FILTER(0))

struct option_spec {
	const char *name;  /* NULL for a dimension that has no filter */
	const char *value; /* what it takes: NULL for nothing, and "" for a name from a table */
	char letter;
};

struct option_spec option_spec(size_t option);
/* What it takes, as in SECONDS or table|tsv. */
void add_option_value(struct text *out, size_t option);

struct limit {
	char *metric;
	uint64_t thousandths;
};

struct options {
	uint64_t given;              /* a set of OPTION() */
	const struct format *format; /* NULL unless given */
	const struct source *source; /* the same */
	struct given_maps maps;
	const char **rule_files;
	size_t rule_file_count;
	struct limit *limits;
	size_t limit_count;

	const char **words; /* the command and its operands */
	size_t word_count;
	char **child;       /* what follows "--", or NULL */
	char **readprofile; /* the word readprofile and what follows it, or NULL */

	struct view view;
	const char *text[OPTIONS_IN_ALL]; /* the last value of each, or NULL */
	uint64_t number[OPTIONS_IN_ALL];  /* the same, parsed; times are in milliseconds */
};

bool options_parse(struct options *options, char **arguments, struct error *error);
void options_deinit(struct options *options);

#endif
