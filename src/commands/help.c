/* --help, made from the tables of commands and options. */
#include "base/parse.h"
#include "base/ratio.h"
#include "commands/commands.h"
#include "formats/formats.h"
#include "triage/metrics.h"

#include <stdlib.h>
#include <string.h>

#define HELP_COLUMN 26

static const struct topic {
	const char *command, *summary, *example;
	void (*add_more)(struct text *help); /* what follows the options; may be NULL */
} topics[] = {
	{ "report", "a ranked table; the default", "kticks report -d 10 --by process", NULL },
	{ "delta", "the same as report OLD NEW", "kticks delta before.snap after.snap", NULL },
	{ "save", "one self-contained snapshot", "kticks save -o now.snap", NULL },
	{ "log", "a snapshot per interval (60 s), unattended",
	  "kticks log /var/log/kticks -i 60 --max-size 4M", NULL },
	{ "triage", "why is this router slow? (5 s)",
	  "kticks triage -i 10 --fail-above irq:eth0=50000", explain_metrics },
	{ "watch", "a live table, like top (2 s); ? lists its keys",
	  "kticks watch -i 1 --source sampler", NULL },
	{ "compare", "two profiles, or a span of a log against the rest",
	  "kticks compare old.snap new.snap --fail-above share=2", explain_share },
	{ "merge", "add up profiles from many machines",
	  "kticks merge -o fleet.snap routers/*.snap", NULL },
	{ "modules", "modules, their address ranges and their ticks",
	  "kticks modules -d 5 --source sampler", NULL },
	{ "annotate", "ticks by offset inside a function",
	  "kticks annotate ip_forward -d 10 -m vmlinux", NULL },
	{ "check", "what this machine offers, and what to do next", "kticks check", NULL },
	{ "enable", "switch /proc/profile on until the next reboot", "kticks enable 2", NULL },
	{ "reset", "zero /proc/profile, for everyone who reads it", "kticks reset", NULL },
	{ "readprofile", "the flags and layout of readprofile(8)",
	  "kticks readprofile -v -m /boot/System.map", NULL },
	{ "help", "a command's options, with an example", "kticks help triage", NULL },
};

static const char *const meanings[OPTIONS_IN_ALL] = {
	[OPTION_DURATION] = "measure the running kernel for this long",
	[OPTION_INTERVAL] = "the length of each interval",
	[OPTION_COUNT] = "stop after N intervals",
	[OPTION_MAP] = "symbols: FILE[@ADDRESS], folder or archive; repeatable",
	[OPTION_FORCE] = "use symbols that do not fit",
	[OPTION_FORMAT] = "without it, the extension of -o decides",
	[OPTION_OUTPUT] = "write there; - is standard output",
	[OPTION_TOP] = "show N rows; 0 shows all",
	[OPTION_BY] = "what a row is",
	[OPTION_FILTER + BY_MODULE] = "keep one module; vmlinux is the kernel image",
	[OPTION_FILTER + BY_SUBSYSTEM] = "keep one subsystem",
	[OPTION_FILTER + BY_CPU] = "keep or sample only these CPUs, as in 0,2-3",
	[OPTION_FILTER + BY_PROCESS] = "keep the processes of one name",
	[OPTION_FILTER + BY_CONTEXT] = "keep task, softirq, irq or idle",
	[OPTION_FILTER + BY_REASON] = "keep the drops with one reason",
	[OPTION_BUSY] = "leave idle out, and give percentages of the rest",
	[OPTION_RULES] = "more subsystem rules; repeatable",
	[OPTION_SOURCE] = "/proc/profile, perf events, kticks.ko, dropped packets",
	[OPTION_RATE] = "samples per second and CPU (491; a log takes 197)",
	[OPTION_CALLERS] = "sample call chains too",
	[OPTION_SINCE] = "in a log folder: a date, 03:10, or an age such as 10m",
	[OPTION_UNTIL] = "the same, for the end",
	[OPTION_TIMELINE] = "a line for each interval of a log folder",
	[OPTION_KEEP] = "keep the newest N snapshots",
	[OPTION_MAX_SIZE] = "pack old intervals, to stay within SIZE, as in 4M",
	[OPTION_MAX_AGE] = "delete what is older than TIME, as in 7d",
	[OPTION_FAIL_ABOVE] = "exit with 3 if the metric is above it; repeatable",
	[OPTION_NET_PROFILE] = "read /proc/net/profile too, which clears it",
	[OPTION_ROOT] = "look for /proc, /sys and /boot under DIR",
	[OPTION_HELP] = "show this help",
	[OPTION_VERSION] = "show the version",
};

static const char other_whats[] =
	"  -d SECONDS              the running kernel, for that long\n"
	"  -- COMMAND...           the running kernel, while COMMAND runs\n"
	"  INPUT                   a snapshot, a copy of /proc/profile, -, a log folder,\n"
	"                          a listing from perf, or a folder that mirrors /\n"
	"  OLD NEW                 NEW minus OLD\n";

static const struct topic *topic_of(const struct command *command)
{
	const struct topic *topic = topics;

	while (!equal(topic->command, command->name))
		topic++;
	return topic;
}

static void add_whats(struct text *help, const struct command *command)
{
	text_add(help, "\nWHAT is one of:\n  (nothing)               the running kernel, ");
	if (command->usual_ms)
		text_printf(help, "for %s seconds\n",
			    fixed_point(command->usual_ms / 1000, 0).text);
	else
		text_add(help, "since boot or reset; without\n"
			       "                          /proc/profile, for 3 seconds\n");
	text_add(help, other_whats);
}

/* A line in two columns. Frees `term`. */
static void add_help_entry(struct text *help, char *term, const char *meaning)
{
	if (strlen(term) + 3 > HELP_COLUMN)
		text_printf(help, "  %s\n%*s%s\n", term, HELP_COLUMN, "", meaning);
	else
		text_printf(help, "  %-*s%s\n", HELP_COLUMN - 2, term, meaning);
	free(term);
}

static void add_option(struct text *help, const struct command *command, size_t option)
{
	struct option_spec spec = option_spec(option);
	char letter[] = { '-', spec.letter, ',', '\0' };
	struct text term = { 0 };

	text_printf(&term, "%3s --%s%s", spec.letter ? letter : "", spec.name,
		    spec.value ? " " : "");
	if (option == OPTION_FORMAT)
		list_formats(&term, command->shows_profile, "|");
	else
		add_option_value(&term, option);
	add_help_entry(help, text_release(&term), meanings[option]);
}

static void add_options(struct text *help, const struct command *command, uint64_t options)
{
	text_add(help, "\nOptions:\n");
	for (size_t option = 0; option < OPTIONS_IN_ALL; option++)
		if (options >> option & 1 && option_spec(option).name)
			add_option(help, command, option);
	if (topic_of(command)->add_more)
		topic_of(command)->add_more(help);
}

int show_help(struct run *run, const struct command *all, const struct command *command)
{
	struct text help = { 0 };
	uint64_t options = OPTION(HELP);

	if (command) {
		text_printf(&help, "Usage: kticks %s [OPTION...] %s\n%s: %s.\n", command->name,
			    command->operands, command->name, topic_of(command)->summary);
	} else {
		text_add(&help, "Usage: kticks [COMMAND] [OPTION...] [WHAT]\n"
				"Shows where the Linux kernel spends its time.\n\nCommands:\n");
		for (command = all; command->name; command++)
			add_help_entry(&help,
				       format_string("%s %s", command->name, command->operands),
				       topic_of(command)->summary);
		command = all;
		options |= OPTION(VERSION);
	}
	if (command->takes_what)
		add_whats(&help, command);
	add_options(&help, command, options | command->options);
	text_printf(&help, "\nExample:\n  %s\n\nThe manual is kticks(8).\n",
		    topic_of(command)->example);
	return finish(run, print_text(run, &help));
}
