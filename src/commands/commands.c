/* The command table. Each command has its topic in help.c too. */

#include "commands/commands.h"
#include "base/limits.h"
#include "base/parse.h"

#define SYMBOLS (OPTION(MAP) | OPTION(FORCE) | OPTION(RULES) | OPTION(ROOT))
#define LIVE (OPTION(SOURCE) | OPTION(RATE) | FILTER(BY_CPU) | OPTION(CALLERS))
#define SPAN (OPTION(SINCE) | OPTION(UNTIL))
#define WHAT (SYMBOLS | LIVE | SPAN | OPTION(DURATION))
#define OUTPUT (OPTION(FORMAT) | OPTION(OUTPUT) | OPTION(TOP))
#define FILTERS (ALL_FILTERS | OPTION(BUSY))
#define VIEW (OPTION(BY) | FILTERS)
#define PERIODIC (OPTION(INTERVAL) | OPTION(COUNT))
#define LOG_LIMITS (OPTION(KEEP) | OPTION(MAX_SIZE) | OPTION(MAX_AGE))

/* The first is the default. */
const struct command commands[] = {
	{ "report", "[WHAT]", command_report, WHAT | OUTPUT | VIEW | OPTION(TIMELINE),
	  SHOWS_PROFILE, .most_words = 2 },
	{ "delta", "OLD NEW", command_report, SYMBOLS | OUTPUT | VIEW | OPTION(CALLERS),
	  SHOWS_PROFILE, .fewest_words = 2, .most_words = 2 },
	{ "save", "-o FILE [WHAT]", command_save, WHAT | OPTION(OUTPUT) | OPTION(NET_PROFILE),
	  SERVES_TRIAGE | COUNTERS_SUFFICE | KEEPS_SNAPSHOTS, .most_words = 2 },
	{ "log", "DIR", command_log, SYMBOLS | LIVE | PERIODIC | LOG_LIMITS | OPTION(NET_PROFILE),
	  SERVES_TRIAGE | COUNTERS_SUFFICE, .fewest_words = 1, .most_words = 1, .usual_ms = 60000 },
#if IS_FULL_BUILD
	{ "triage", "[WHAT]", command_triage,
	  WHAT | OUTPUT | PERIODIC | OPTION(TIMELINE) | OPTION(FAIL_ABOVE) | OPTION(NET_PROFILE),
	  SERVES_TRIAGE | PREFERS_EXACT | COUNTERS_SUFFICE | GIVES_UP_TICKS, .most_words = 2,
	  .usual_ms = 5000 },
	{ "watch", "", command_watch, SYMBOLS | LIVE | OUTPUT | VIEW | PERIODIC,
	  SHOWS_PROFILE | COUNTERS_SUFFICE, .usual_ms = 2000 },
	{ "compare", "A B | LOG", command_compare,
	  SYMBOLS | SPAN | OUTPUT | VIEW | OPTION(FAIL_ABOVE), SERVES_TRIAGE | COUNTERS_SUFFICE,
	  .fewest_words = 1, .most_words = 2 },
	{ "merge", "-o FILE INPUT...", command_merge, SYMBOLS | SPAN | OPTION(OUTPUT),
	  KEEPS_SNAPSHOTS, .fewest_words = 1, .most_words = MAX_INPUTS },
	{ "modules", "[WHAT]", command_modules, WHAT | OUTPUT | FILTERS, .most_words = 2 },
	{ "annotate", "FUNCTION [WHAT]", command_annotate, WHAT | OUTPUT | FILTERS,
	  .fewest_words = 1, .most_words = 3 },
#endif
	{ "check", "", command_check, OPTION(MAP) | OPTION(ROOT), .most_words = 0 },
	{ "enable", "[SHIFT]", command_enable, OPTION(MAP) | OPTION(ROOT), .most_words = 1 },
	{ "reset", "", command_reset, OPTION(ROOT), .most_words = 1 },
	{ "readprofile", "...", command_readprofile, OPTION(ROOT), .most_words = 0 },
	{ "help", "[COMMAND]", command_help, .most_words = 1 },
	{ 0 },
};

const struct command *find_command(const char *name)
{
	for (const struct command *command = commands; command->name; command++)
		if (equal(command->name, name))
			return command;
	return NULL;
}

bool command_help(struct run *run)
{
	const struct command *command = run->word_count ? find_command(run->words[0]) : NULL;

	if (run->word_count && !command)
		return misuse(run, "'%s' is not a command", run->words[0]);
	return show_help(run, commands, command);
}
