/* The command table, and the help that is made from it. */
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/parse.h"
#include "cli/run.h"
#include "commands/commands.h"
#include "triage/metrics.h"

#define SYMBOLS (OPTION(MAP) | OPTION(FORCE) | OPTION(RULES) | OPTION(ROOT))
#define LIVE (OPTION(SOURCE) | OPTION(RATE) | OPTION(CPU) | OPTION(CALLERS))
#define SPAN (OPTION(SINCE) | OPTION(UNTIL))
#define WHAT (SYMBOLS | LIVE | SPAN | OPTION(DURATION))
#define OUTPUT (OPTION(FORMAT) | OPTION(OUTPUT) | OPTION(TOP))
#define VIEW (OPTION(BY) | OPTION(MODULE))
#define PERIODIC (OPTION(INTERVAL) | OPTION(COUNT))
#define HELP_COLUMN 26

const struct command commands[] = {
	{ "report", "[WHAT]", "a ranked table; the default", "kticks report -d 10 --by module",
	  command_report, WHAT | OUTPUT | VIEW | OPTION(TIMELINE), 0, 2, true, true },
	{ "delta", "OLD NEW", "the same as report OLD NEW", "kticks delta before.snap after.snap",
	  command_report, SYMBOLS | OUTPUT | VIEW | OPTION(CALLERS), 2, 2, false, true },
	{ "save", "-o FILE [WHAT]", "one self-contained snapshot", "kticks save -o now.snap",
	  command_save, WHAT | OPTION(OUTPUT) | OPTION(NET_PROFILE), 0, 2, true, false },
	{ "compare", "A B", "two profiles side by side, across boots and builds",
	  "kticks compare old.snap new.snap --fail-above share=2", command_compare,
	  SYMBOLS | SPAN | OUTPUT | VIEW | OPTION(FAIL_ABOVE), 2, 2, false, false },
	{ "merge", "-o FILE INPUT...", "add up profiles from many machines",
	  "kticks merge -o fleet.snap routers/*.snap", command_merge,
	  SYMBOLS | SPAN | OPTION(OUTPUT), 1, MAX_INPUTS, false, false },
	{ "watch", "", "a table per interval (2 s); q quits", "kticks watch -i 1 --source sampler",
	  command_watch, SYMBOLS | LIVE | OUTPUT | VIEW | PERIODIC, 0, 0, false, true },
	{ "log", "DIR", "a snapshot per interval (60 s), unattended",
	  "kticks log /var/log/kticks -i 60 --max-size 4M", command_log,
	  SYMBOLS | LIVE | PERIODIC | OPTION(KEEP) | OPTION(MAX_SIZE) | OPTION(NET_PROFILE), 1, 1,
	  false, false },
	{ "modules", "[WHAT]", "modules, their address ranges and their ticks",
	  "kticks modules -d 5 --source sampler", command_modules, WHAT | OUTPUT | OPTION(MODULE),
	  0, 2, true, false },
	{ "annotate", "FUNCTION [WHAT]", "ticks by offset inside a function",
	  "kticks annotate ip_forward -d 10 -m vmlinux", command_annotate,
	  WHAT | OUTPUT | OPTION(MODULE), 1, 3, true, false },
	{ "triage", "[WHAT]", "why is this router slow? (5 s)",
	  "kticks triage -i 10 --fail-above irq:eth0=50000", command_triage,
	  WHAT | OUTPUT | PERIODIC | OPTION(FAIL_ABOVE) | OPTION(NET_PROFILE), 0, 2, true, false },
	{ "check", "", "what this machine offers, and what to do next", "kticks check",
	  command_check, OPTION(MAP) | OPTION(ROOT), 0, 0, false, false },
	{ "enable", "[SHIFT]", "switch /proc/profile on until the next reboot", "kticks enable 2",
	  command_enable, OPTION(MAP) | OPTION(ROOT), 0, 1, false, false },
	{ "reset", "", "zero /proc/profile, for everyone who reads it", "kticks reset",
	  command_reset, OPTION(ROOT), 0, 1, false, false },
	{ "readprofile", "...", "the flags and layout of readprofile(8)",
	  "kticks readprofile -v -m /boot/System.map", command_readprofile, OPTION(ROOT), 0, 0,
	  false, false },
	{ "help", "[COMMAND]", "a command's options, with an example", "kticks help triage",
	  command_help, 0, 0, 1, false, false },
	{ NULL, NULL, NULL, NULL, NULL, 0, 0, 0, false, false },
};

static const char what_help[] =
	"\nWHAT is one of:\n"
	"  (nothing)               the running kernel, since boot or reset\n"
	"  -d SECONDS              the running kernel, for that long\n"
	"  -- COMMAND...           the running kernel, while COMMAND runs\n"
	"  INPUT                   a snapshot, a copy of /proc/profile, -, a log folder,\n"
	"                          or a folder that mirrors /\n"
	"  OLD NEW                 NEW minus OLD\n";

const struct command *find_command(const char *name)
{
	for (const struct command *command = commands; command->name; command++)
		if (equal(command->name, name))
			return command;
	return NULL;
}

/* Frees `term`. */
static void add_entry(struct text *help, char *term, const char *meaning)
{
	if (strlen(term) + 3 > HELP_COLUMN)
		text_printf(help, "  %s\n%*s%s\n", term, HELP_COLUMN, "", meaning);
	else
		text_printf(help, "  %-*s%s\n", HELP_COLUMN - 2, term, meaning);
	free(term);
}

static void add_options(struct text *help, const struct command *command, uint32_t options)
{
	text_add(help, "\nOptions:\n");
	for (size_t option = 0; option < OPTIONS_IN_ALL; option++) {
		const struct option_spec *spec = &option_specs[option];
		const char *value = option == OPTION_FORMAT && !command->shows_profile
					    ? "table|tsv|json|html"
					    : spec->value;
		char letter[] = { '-', spec->letter, ',', '\0' };

		if (options >> option & 1)
			add_entry(help,
				  format_string("%3s --%s%s%s", spec->letter ? letter : "",
						spec->name, value ? " " : "", value ? value : ""),
				  spec->help);
	}
	if (command->perform == command_triage)
		explain_metrics(help);
	if (command->perform == command_compare)
		text_add(help,
			 "\nMetric: share, the largest rise beyond noise, in percentage points.\n");
}

int show_help(struct run *run, const struct command *command)
{
	struct text help = { 0 };
	uint32_t options = OPTION(HELP);

	if (command) {
		text_printf(&help, "Usage: kticks %s [OPTION...] %s\n%s: %s.\n", command->name,
			    command->operands, command->name, command->summary);
	} else {
		text_add(&help, "Usage: kticks [COMMAND] [OPTION...] [WHAT]\n"
				"Shows where the Linux kernel spends its time.\n\nCommands:\n");
		for (command = commands; command->name; command++)
			add_entry(&help, format_string("%s %s", command->name, command->operands),
				  command->summary);
		command = commands;
		options |= OPTION(VERSION);
	}
	if (command->takes_child)
		text_add(&help, what_help);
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
