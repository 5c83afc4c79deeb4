/* One run of kticks: what every command is given, and how it reports. */
#ifndef KTICKS_CLI_RUN_H
#define KTICKS_CLI_RUN_H

#include "analysis/subsystems.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "profile/late_names.h"

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_LIMIT };

struct run;

enum trait {
	SHOWS_PROFILE = 1 << 0,    /* and so has every format */
	SERVES_TRIAGE = 1 << 1,    /* so it takes all the counters, and any cheap call chains */
	PREFERS_EXACT = 1 << 2,    /* a source that sees into modules, to a cheaper one */
	COUNTERS_SUFFICE = 1 << 3, /* it goes on where there are no ticks */
	GIVES_UP_TICKS = 1 << 4,   /* and even where there are, but their symbols are refused */
	KEEPS_SNAPSHOTS = 1 << 5,  /* all their ticks, so its result may replace one of them */
};

struct command {
	const char *name, *operands;
	bool (*perform)(struct run *run);
	uint64_t options; /* those that it takes */
	unsigned traits;
	uint32_t fewest_words, most_words;
	uint32_t usual_ms; /* its window or interval, unless -d or -i gives another; may be 0 */
};

struct run {
	struct error error;
	const struct command *command;
	const char **words; /* the operands */
	size_t word_count;
	const char *root; /* "" for / */
	const struct format *format;
	const char *output; /* "-" for standard output */
	enum counter_scope scope;
	bool likes_chains; /* it takes them unasked, where they are cheap */
	bool is_live;      /* it measures the running kernel */
	bool is_misused;   /* the error is one of usage */
	bool child_failed_to_start;
	int status; /* to exit with, if nothing of ours fails */
	bool has_printed;
	bool lacked_time; /* in the last interval */

	struct options options;
	struct tally said_notes;
	struct late_names late_names;
	struct classifier classifier;
};

static inline bool has_option(const struct run *run, uint64_t options)
{
	return (run->options.given & options) != 0;
}

static inline bool has_trait(const struct run *run, enum trait trait)
{
	return (run->command->traits & trait) != 0;
}

/* And so a COMMAND to run. */
static inline bool takes_what(const struct command *command)
{
	return (command->options & OPTION(DURATION)) != 0;
}

/* Whoever gives a map wants to hear what is wrong with it. */
static inline bool can_do_without_names(const struct run *run)
{
	return has_trait(run, GIVES_UP_TICKS) && !has_option(run, OPTION(MAP));
}

/* Of OPTION_DURATION or OPTION_INTERVAL. */
static inline uint64_t length_ms(const struct run *run, enum option_id option)
{
	return run->options.number[option] ? run->options.number[option] : run->command->usual_ms;
}

/* For `return misuse(...)` in a function that returns bool. */
#define misuse(run, ...) ((run)->is_misused = true, fail(&(run)->error, __VA_ARGS__))

/* Fails for want of something that the small build leaves out. */
bool lacks(struct run *run, const char *what);

/* Prints the error if `ok` is false, and gives the exit status. A closed pipe ends quietly. */
int finish(struct run *run, bool ok);

/* Fails if the file of -o has been read as an input. */
bool check_output_is_no_input(struct run *run);
struct document start_document(const struct run *run);
/* Writes the document where and how it was asked for, and frees it. */
bool emit(struct run *run, struct document *document);
/* To standard output. The first frees the text. */
bool print_text(struct run *run, struct text *text);
bool print_string(struct run *run, const char *string);
/* The size of the terminal on standard output, or 80 by 24. */
void terminal_size(size_t *columns, size_t *rows);
/* Whether results go to a terminal that can do more than print lines. */
bool has_smart_terminal(const struct run *run);

bool show_version(struct run *run);
/* Reports that memory has run out, and exits. */
void die_of_memory(void);
/* Call it before any file is opened. */
void fill_closed_streams(void);

#endif
