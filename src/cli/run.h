/* One run of kticks: what every command is given, and how it reports. */
#ifndef KTICKS_CLI_RUN_H
#define KTICKS_CLI_RUN_H

#include "analysis/subsystems.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "profile/late_names.h"

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_LIMIT };

struct run;

struct command {
	const char *name, *operands;
	int (*perform)(struct run *run);
	uint64_t options; /* those that it takes */
	uint32_t fewest_words, most_words;
	uint32_t usual_ms; /* its window or interval, unless -d or -i gives another; may be 0 */
	enum counter_scope scope;
	uint16_t wishes;            /* abilities for which it prefers one source to a cheaper one */
	bool likes_chains;          /* it takes them unasked, where they are cheap */
	bool counters_suffice;      /* it goes on where there are no ticks */
	bool gives_up_ticks;        /* and even where there are, but their symbols are refused */
	bool takes_what;            /* and so a COMMAND to run */
	bool keeps_snapshots_whole; /* so its result may replace a snapshot that went into it */
	bool shows_profile;         /* and so has every format */
};

struct run {
	struct error error;
	const struct command *command;
	const char **words; /* the operands */
	size_t word_count;
	const char *root; /* "" for / */
	const struct format *format;
	const char *output;  /* "-" for standard output */
	bool is_live;        /* it measures the running kernel */
	bool shows_findings; /* though its command is not triage */
	bool is_explored;    /* with keys, which may ask for any function's callers */
	bool is_misused;     /* the error is one of usage */
	bool child_failed_to_start;
	int status; /* to exit with, if nothing of ours fails */
	bool has_printed;
	bool lacked_time; /* in the last interval */

	struct options options;
	struct tally said_notes;
	struct late_names late_names;
	struct classifier classifier;
};

/* Whoever gives a map wants to hear what is wrong with it. */
static inline bool can_do_without_names(const struct run *run)
{
	return run->command->gives_up_ticks && !(run->options.given & OPTION(MAP));
}

static inline enum counter_scope scope_of(const struct run *run)
{
	return run->shows_findings ? SCOPE_TRIAGE : run->command->scope;
}

static inline bool likes_chains(const struct run *run)
{
	return run->command->likes_chains || run->is_explored;
}

static inline bool has_option(const struct run *run, uint64_t options)
{
	return (run->options.given & options) != 0;
}

/* For `return misuse(...)` in a function that returns bool. */
#define misuse(run, ...) ((run)->is_misused = true, fail(&(run)->error, __VA_ARGS__))

/* Fails for want of something that the small build leaves out. */
bool lacks(struct run *run, const char *what);

/* Prints the error if `ok` is false, and gives the exit status. A closed pipe ends quietly. */
int finish(struct run *run, bool ok);

/* Fails if the file of -o has been read as an input. */
bool check_output_is_no_input(struct run *run);
void document_init(struct document *document, const struct run *run);
/* Writes the document where and how it was asked for, and frees it. */
bool emit(struct run *run, struct document *document);
/* To standard output. The first frees the text. */
bool print_text(struct run *run, struct text *text);
bool print_string(struct run *run, const char *string);
/* The size of the terminal on standard output, or 80 by 24. */
void terminal_size(size_t *columns, size_t *rows);
/* Whether results go to a terminal that can do more than print lines. */
bool has_smart_terminal(const struct run *run);

int show_version(struct run *run);
/* Reports that memory has run out, and exits. */
void die_of_memory(void);
/* Call it before any file is opened. */
void fill_closed_streams(void);

#endif
