/* The command table, and the help that is made from it. */

#include "commands/commands.h"
#include "base/limits.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "cli/run.h"
#include "formats/formats.h"
#include "triage/metrics.h"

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
	  .summary = "a ranked table; the default",
	  .example = "kticks report -d 10 --by process",
	  .perform = command_report,
	  .options = WHAT | OUTPUT | VIEW | OPTION(TIMELINE),
	  .most_words = 2,
	  .takes_what = true,
	  .shows_profile = true },
	{ .name = "delta",
	  .operands = "OLD NEW",
	  .summary = "the same as report OLD NEW",
	  .example = "kticks delta before.snap after.snap",
	  .perform = command_report,
	  .options = SYMBOLS | OUTPUT | VIEW | OPTION(CALLERS),
	  .fewest_words = 2,
	  .most_words = 2,
	  .shows_profile = true },
	{ .name = "save",
	  .operands = "-o FILE [WHAT]",
	  .summary = "one self-contained snapshot",
	  .example = "kticks save -o now.snap",
	  .perform = command_save,
	  .scope = SCOPE_TRIAGE,
	  .options = WHAT | OPTION(OUTPUT) | OPTION(NET_PROFILE),
	  .counters_suffice = true,
	  .keeps_snapshots_whole = true,
	  .likes_chains = true,
	  .most_words = 2,
	  .takes_what = true },
	{ .name = "compare",
	  .operands = FULL_BUILD_ONLY("A B | LOG"),
	  .summary = FULL_BUILD_ONLY("two profiles, or a span of a log against the rest"),
	  .example = FULL_BUILD_ONLY("kticks compare old.snap new.snap --fail-above share=2"),
	  .perform = FULL_BUILD_ONLY(command_compare),
	  .add_help = FULL_BUILD_ONLY(explain_share),
	  .options = SYMBOLS | SPAN | OUTPUT | VIEW | OPTION(FAIL_ABOVE),
	  .scope = SCOPE_TRIAGE,
	  .counters_suffice = true,
	  .fewest_words = 1,
	  .most_words = 2 },
	{ .name = "merge",
	  .operands = FULL_BUILD_ONLY("-o FILE INPUT..."),
	  .summary = FULL_BUILD_ONLY("add up profiles from many machines"),
	  .example = FULL_BUILD_ONLY("kticks merge -o fleet.snap routers/*.snap"),
	  .perform = FULL_BUILD_ONLY(command_merge),
	  .options = SYMBOLS | SPAN | OPTION(OUTPUT),
	  .keeps_snapshots_whole = true,
	  .fewest_words = 1,
	  .most_words = MAX_INPUTS },
	{ .name = "watch",
	  .operands = FULL_BUILD_ONLY(""),
	  .summary = FULL_BUILD_ONLY("a live table, like top (2 s); ? lists its keys"),
	  .example = FULL_BUILD_ONLY("kticks watch -i 1 --source sampler"),
	  .perform = FULL_BUILD_ONLY(command_watch),
	  .usual_ms = 2000,
	  .counters_suffice = true,
	  .options = SYMBOLS | LIVE | OUTPUT | VIEW | PERIODIC,
	  .shows_profile = true },
	{ .name = "log",
	  .operands = "DIR",
	  .summary = "a snapshot per interval (60 s), unattended",
	  .example = "kticks log /var/log/kticks -i 60 --max-size 4M",
	  .perform = command_log,
	  .scope = SCOPE_TRIAGE,
	  .usual_ms = 60000,
	  .likes_chains = true,
	  .counters_suffice = true,
	  .options = SYMBOLS | LIVE | PERIODIC | OPTION(KEEP) | OPTION(MAX_SIZE) | OPTION(MAX_AGE) |
		     OPTION(NET_PROFILE),
	  .fewest_words = 1,
	  .most_words = 1 },
	{ .name = "modules",
	  .operands = FULL_BUILD_ONLY("[WHAT]"),
	  .summary = FULL_BUILD_ONLY("modules, their address ranges and their ticks"),
	  .example = FULL_BUILD_ONLY("kticks modules -d 5 --source sampler"),
	  .perform = FULL_BUILD_ONLY(command_modules),
	  .options = WHAT | OUTPUT | FILTERS,
	  .most_words = 2,
	  .takes_what = true },
	{ .name = "annotate",
	  .operands = FULL_BUILD_ONLY("FUNCTION [WHAT]"),
	  .summary = FULL_BUILD_ONLY("ticks by offset inside a function"),
	  .example = FULL_BUILD_ONLY("kticks annotate ip_forward -d 10 -m vmlinux"),
	  .perform = FULL_BUILD_ONLY(command_annotate),
	  .options = WHAT | OUTPUT | FILTERS,
	  .fewest_words = 1,
	  .most_words = 3,
	  .takes_what = true },
	{ .name = "triage",
	  .operands = FULL_BUILD_ONLY("[WHAT]"),
	  .summary = FULL_BUILD_ONLY("why is this router slow? (5 s)"),
	  .example = FULL_BUILD_ONLY("kticks triage -i 10 --fail-above irq:eth0=50000"),
	  .perform = FULL_BUILD_ONLY(command_triage),
	  .usual_ms = 5000,
	  .wishes = IS_EXACT,
	  .scope = SCOPE_TRIAGE,
	  .counters_suffice = true,
	  .gives_up_ticks = true,
	  .likes_chains = true,
	  .add_help = FULL_BUILD_ONLY(explain_metrics),
	  .options = WHAT | OUTPUT | PERIODIC | OPTION(TIMELINE) | OPTION(FAIL_ABOVE) |
		     OPTION(NET_PROFILE),
	  .most_words = 2,
	  .takes_what = true },
	{ .name = "check",
	  .operands = "",
	  .summary = "what this machine offers, and what to do next",
	  .example = "kticks check",
	  .perform = command_check,
	  .options = OPTION(MAP) | OPTION(ROOT) },
	{ .name = "enable",
	  .operands = "[SHIFT]",
	  .summary = "switch /proc/profile on until the next reboot",
	  .example = "kticks enable 2",
	  .perform = command_enable,
	  .options = OPTION(MAP) | OPTION(ROOT),
	  .most_words = 1 },
	{ .name = "reset",
	  .operands = "",
	  .summary = "zero /proc/profile, for everyone who reads it",
	  .example = "kticks reset",
	  .perform = command_reset,
	  .options = OPTION(ROOT),
	  .most_words = 1 },
	{ .name = "readprofile",
	  .operands = "...",
	  .summary = "the flags and layout of readprofile(8)",
	  .example = "kticks readprofile -v -m /boot/System.map",
	  .perform = command_readprofile,
	  .options = OPTION(ROOT) },
	{ .name = "help",
	  .operands = "[COMMAND]",
	  .summary = "a command's options, with an example",
	  .example = "kticks help triage",
	  .perform = command_help,
	  .most_words = 1 },
	{ 0 },
};

static const char other_whats[] =
	"  -d SECONDS              the running kernel, for that long\n"
	"  -- COMMAND...           the running kernel, while COMMAND runs\n"
	"  INPUT                   a snapshot, a copy of /proc/profile, -, a log folder,\n"
	"                          a listing from perf, or a folder that mirrors /\n"
	"  OLD NEW                 NEW minus OLD\n";

static void add_whats(struct text *help, const struct command *command)
{
	if (!IS_FULL_BUILD) {
		text_add(help,
			 "\nWHAT is nothing, -d SECONDS, -- COMMAND..., an INPUT, or OLD NEW.\n");
		return;
	}
	text_add(help, "\nWHAT is one of:\n  (nothing)               the running kernel, ");
	if (command->usual_ms)
		text_printf(help, "for %s seconds\n",
			    fixed_point(command->usual_ms / 1000, 0).text);
	else
		text_add(help, "since boot or reset; without\n"
			       "                          /proc/profile, for 3 seconds\n");
	text_add(help, other_whats);
}

const struct command *find_command(const char *name)
{
	for (const struct command *command = commands; command->name; command++)
		if (equal(command->name, name))
			return command;
	return NULL;
}

static void add_option(struct text *help, const struct command *command, size_t option)
{
	struct option_spec spec = option_spec(option);
	struct text own_formats = { 0 };

	if (option == OPTION_FORMAT) {
		list_formats(&own_formats, command->shows_profile, "|");
		spec.choice = NULL;
		spec.value = own_formats.bytes;
	}
	add_option_help(help, &spec);
	text_deinit(&own_formats);
}

static void add_options(struct text *help, const struct command *command, uint64_t options)
{
	text_add(help, "\nOptions:\n");
	for (size_t option = 0; option < OPTIONS_IN_ALL; option++)
		if (options >> option & 1 && option_spec(option).name)
			add_option(help, command, option);
	if (command->add_help)
		command->add_help(help);
}

int show_help(struct run *run, const struct command *command)
{
	struct text help = { 0 };
	uint64_t options = OPTION(HELP);

	if (command && !command->perform)
		return finish(run, lacks(run, "the command", command->name));
	if (command) {
		text_printf(&help, "Usage: kticks %s [OPTION...] %s\n%s: %s.\n", command->name,
			    command->operands, command->name, command->summary);
	} else {
		text_add(&help, "Usage: kticks [COMMAND] [OPTION...] [WHAT]\n"
				"Shows where the Linux kernel spends its time.\n\nCommands:\n");
		for (command = commands; command->name; command++)
			if (command->perform)
				add_help_entry(
					&help,
					format_string("%s %s", command->name, command->operands),
					command->summary);
		command = commands;
		options |= OPTION(VERSION);
	}
	if (command->takes_what)
		add_whats(&help, command);
	add_options(&help, command, options | command->options);
	text_printf(&help, "\nExample:\n  %s\n\nThe manual is kticks(8).\n", command->example);
	return finish(run, print_text(run, &help));
}

int command_help(struct run *run)
{
	const struct command *command = run->word_count ? find_command(run->words[0]) : NULL;

	if (run->word_count && !command)
		return finish(run, misuse(run, "'%s' is not a command", run->words[0]));
	return show_help(run, command);
}
