/* One run of kticks: what every command is given, and how it reports. */
#ifndef KTICKS_CLI_RUN_H
#define KTICKS_CLI_RUN_H

#include "analysis/subsystems.h"
#include "cli/options.h"

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_LIMIT };

struct run;

struct command {
	const char *name, *operands, *summary, *example;
	int (*perform)(struct run *run);
	uint32_t options; /* those that it takes */
	uint32_t fewest_words, most_words;
	bool takes_child, shows_profile;
};

/* Ends with a NULL name. */
extern const struct command commands[];

struct run {
	const struct command *command;
	struct options options;
	const char **words; /* the operands */
	size_t word_count;
	const char *root; /* "" for / */
	const struct format *format;
	const char *output; /* "-" for standard output */
	struct classifier classifier;
	struct error error;
	bool is_misused; /* the error is one of usage */
	bool child_failed_to_start;
	int status; /* to exit with, if nothing of ours fails */
	bool has_printed;
	struct tally said_notes;
};

static inline bool has_option(const struct run *run, uint32_t options)
{
	return (run->options.given & options) != 0;
}

/* For `return misuse(...)` in a function that returns bool. */
#define misuse(run, ...) ((run)->is_misused = true, fail(&(run)->error, __VA_ARGS__))

/* Prints the error if `ok` is false, and gives the exit status. A closed pipe ends quietly. */
int finish(struct run *run, bool ok);
/* A line on standard error. */
void say(const char *format, ...) PRINTF_LIKE(1);
/* Shows "DOING: N" on a terminal once work has taken a while. NULL takes it away. */
void show_progress(const char *doing, uint64_t done);

void document_init(struct document *document, const struct run *run);
/* Writes the document where and how it was asked for, and frees it. */
bool emit(struct run *run, struct document *document);
bool print_text(struct run *run, struct text *text);
/* The size of the terminal on standard output, or 80 by 24. */
void terminal_size(size_t *columns, size_t *rows);
/* Whether results go to a terminal that can do more than print lines. */
bool has_smart_terminal(const struct run *run);

int command_report(struct run *run);
int command_save(struct run *run);
int command_merge(struct run *run);
int command_compare(struct run *run);
int command_watch(struct run *run);
int command_log(struct run *run);
int command_modules(struct run *run);
int command_annotate(struct run *run);
int command_triage(struct run *run);
int command_check(struct run *run);
int command_enable(struct run *run);
int command_reset(struct run *run);
int command_readprofile(struct run *run);
int command_help(struct run *run);

/* NULL if there is none. */
const struct command *find_command(const char *name);
/* With no command, the list of them all. */
int show_help(struct run *run, const struct command *command);
int show_version(struct run *run);

#endif
