/* The command table. Each command has its topic in help.c too. */

#include "commands/commands.h"
#include "base/limits.h"
#include "base/parse.h"
#include "cli/run.h"

#define SYMBOLS (OPTION(MAP) | OPTION(FORCE) | OPTION(RULES) | OPTION(ROOT))
#define LIVE (OPTION(SOURCE) | OPTION(RATE) | FILTER(BY_CPU) | OPTION(CALLERS))
#define SPAN (OPTION(SINCE) | OPTION(UNTIL))
#define WHAT (SYMBOLS | LIVE | SPAN | OPTION(DURATION))
#define OUTPUT (OPTION(FORMAT) | OPTION(OUTPUT) | OPTION(TOP))
#define FILTERS (ALL_FILTERS | OPTION(BUSY))
#define VIEW (OPTION(BY) | FILTERS)
#define PERIODIC (OPTION(INTERVAL) | OPTION(COUNT))

/* The first is the default. */
const struct command commands[] = {
	{ .name = "report",
	  .operands = "[WHAT]",
	  .perform = command_report,
	  .options = WHAT | OUTPUT | VIEW | OPTION(TIMELINE),
	  .most_words = 2,
	  .takes_what = true,
	  .shows_profile = true },
	{ .name = "delta",
	  .operands = "OLD NEW",
	  .perform = command_report,
	  .options = SYMBOLS | OUTPUT | VIEW | OPTION(CALLERS),
	  .fewest_words = 2,
	  .most_words = 2,
	  .shows_profile = true },
	{ .name = "save",
	  .operands = "-o FILE [WHAT]",
	  .perform = command_save,
	  .scope = SCOPE_TRIAGE,
	  .options = WHAT | OPTION(OUTPUT) | OPTION(NET_PROFILE),
	  .counters_suffice = true,
	  .keeps_snapshots_whole = true,
	  .likes_chains = true,
	  .most_words = 2,
	  .takes_what = true },
	{ .name = "log",
	  .operands = "DIR",
	  .perform = command_log,
	  .scope = SCOPE_TRIAGE,
	  .usual_ms = 60000,
	  .likes_chains = true,
	  .counters_suffice = true,
	  .options = SYMBOLS | LIVE | PERIODIC | OPTION(KEEP) | OPTION(MAX_SIZE) | OPTION(MAX_AGE) |
		     OPTION(NET_PROFILE),
	  .fewest_words = 1,
	  .most_words = 1 },
#if IS_FULL_BUILD
	{ .name = "triage",
	  .operands = "[WHAT]",
	  .perform = command_triage,
	  .usual_ms = 5000,
	  .wishes = IS_EXACT,
	  .scope = SCOPE_TRIAGE,
	  .counters_suffice = true,
	  .gives_up_ticks = true,
	  .likes_chains = true,
	  .options = WHAT | OUTPUT | PERIODIC | OPTION(TIMELINE) | OPTION(FAIL_ABOVE) |
		     OPTION(NET_PROFILE),
	  .most_words = 2,
	  .takes_what = true },
	{ .name = "watch",
	  .operands = "",
	  .perform = command_watch,
	  .usual_ms = 2000,
	  .counters_suffice = true,
	  .options = SYMBOLS | LIVE | OUTPUT | VIEW | PERIODIC,
	  .shows_profile = true },
	{ .name = "compare",
	  .operands = "A B | LOG",
	  .perform = command_compare,
	  .options = SYMBOLS | SPAN | OUTPUT | VIEW | OPTION(FAIL_ABOVE),
	  .scope = SCOPE_TRIAGE,
	  .counters_suffice = true,
	  .fewest_words = 1,
	  .most_words = 2 },
	{ .name = "merge",
	  .operands = "-o FILE INPUT...",
	  .perform = command_merge,
	  .options = SYMBOLS | SPAN | OPTION(OUTPUT),
	  .keeps_snapshots_whole = true,
	  .fewest_words = 1,
	  .most_words = MAX_INPUTS },
	{ .name = "modules",
	  .operands = "[WHAT]",
	  .perform = command_modules,
	  .options = WHAT | OUTPUT | FILTERS,
	  .most_words = 2,
	  .takes_what = true },
	{ .name = "annotate",
	  .operands = "FUNCTION [WHAT]",
	  .perform = command_annotate,
	  .options = WHAT | OUTPUT | FILTERS,
	  .fewest_words = 1,
	  .most_words = 3,
	  .takes_what = true },
#endif
	{ .name = "check",
	  .operands = "",
	  .perform = command_check,
	  .options = OPTION(MAP) | OPTION(ROOT) },
	{ .name = "enable",
	  .operands = "[SHIFT]",
	  .perform = command_enable,
	  .options = OPTION(MAP) | OPTION(ROOT),
	  .most_words = 1 },
	{ .name = "reset",
	  .operands = "",
	  .perform = command_reset,
	  .options = OPTION(ROOT),
	  .most_words = 1 },
	{ .name = "readprofile",
	  .operands = "...",
	  .perform = command_readprofile,
	  .options = OPTION(ROOT) },
	{ .name = "help", .operands = "[COMMAND]", .perform = command_help, .most_words = 1 },
	{ 0 },
};

const struct command *find_command(const char *name)
{
	for (const struct command *command = commands; command->name; command++)
		if (equal(command->name, name))
			return command;
	return NULL;
}

int command_help(struct run *run)
{
	const struct command *command = run->word_count ? find_command(run->words[0]) : NULL;

	if (run->word_count && !command)
		return finish(run, misuse(run, "'%s' is not a command", run->words[0]));
	return show_help(run, commands, command);
}
