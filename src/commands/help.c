/* --help, made from the tables of commands and options. */
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "commands/commands.h"
#include "formats/formats.h"
#include "triage/metrics.h"

#define HELP_COLUMN 26

/* These are apart from the table of commands, so that the small build can leave them out. */
static const struct topic {
	const char *command, *summary;
	const char *example; /* what follows the command */
} topics[] = {
	{ "report", "a ranked table; the default", " -d 10 --by process" },
	{ "delta", "the same as report OLD NEW", " before.snap after.snap" },
	{ "save", "one self-contained snapshot", " -o now.snap" },
	{ "log", "a snapshot per interval (60 s), unattended",
	  " /var/log/kticks -i 60 --max-size 4M" },
	{ "triage", "why is this router slow? (5 s)", " -i 10 --fail-above irq:eth0=50000" },
	{ "watch", "a live table, like top (2 s); ? lists its keys", " -i 1 --source sampler" },
	{ "compare", "two profiles, or a span of a log against the rest",
	  " old.snap new.snap --fail-above share=2" },
	{ "merge", "add up profiles from many machines", " -o fleet.snap routers/*.snap" },
	{ "modules", "modules, their address ranges and their ticks", " -d 5 --source sampler" },
	{ "annotate", "ticks by offset inside a function", " ip_forward -d 10 -m vmlinux" },
	{ "check", "what this machine offers, and what to do next", "" },
	{ "enable", "switch /proc/profile on until the next reboot", " 2" },
	{ "reset", "zero /proc/profile, for everyone who reads it", "" },
	{ "readprofile", "the flags and layout of readprofile(8)", " -v -m /boot/System.map" },
	{ "help", "a command's options, with an example", " triage" },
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
	[OPTION_RATE] = "samples per second and CPU (491; less if -i is long)",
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

const char readprofile_help[] =
	"Usage: readprofile [OPTION...]\n"
	"Prints /proc/profile by function, in address order. This is kticks.\n\n"
	"Options:\n"
	"  -m, --mapfile FILE      the kernel's map; else the first that fits\n"
	"  -p, --profile FILE      a copy of the buffer; else /proc/profile\n"
	"  -M, --multiplier N      set the sampling multiplier, and zero the live buffer\n"
	"  -i, --info              only the size of a bucket\n"
	"  -v, --verbose           addresses too\n"
	"  -a, --all               functions without ticks too\n"
	"  -b, --histbin           each bucket that has ticks\n"
	"  -s, --counters          every bucket of each function\n"
	"  -r, --reset             zero the live buffer\n"
	"  -n, --no-auto           no effect: the byte order is never guessed\n"
	"      --force             use a map that does not fit\n"
	"      --root DIR          look for /proc and /boot under DIR\n"
	"  -h, --help              show this help\n"
	"  -V, --version           show the version\n\n"
	"Example:\n  readprofile -m /boot/System.map | sort -nr | head\n\n"
	"The manual is kticks(8).\n";

static struct topic topic_of(const struct command *command)
{
	for (size_t i = 0; i < COUNT_OF(topics); i++)
		if (equal(topics[i].command, command->name))
			return topics[i];
	return (struct topic){ command->name, "", "" };
}

static void add_whats(struct text *help, const struct command *command)
{
	text_add(help, "\nWHAT is one of:\n  (nothing)               the running kernel, ");
	if (command->usual_ms)
		text_printf(help, "for %" PRIu32 " seconds\n", command->usual_ms / 1000);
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
		list_formats(&term, command->traits & SHOWS_PROFILE, "|");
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
	if (equal(command->name, "triage"))
		explain_metrics(help);
	if (equal(command->name, "compare"))
		text_add(help, "\nMetric: share, the largest rise of busy ticks beyond noise, in "
			       "points.\n");
}

bool show_help(struct run *run, const struct command *all, const struct command *command)
{
	struct text help = { 0 };
	uint64_t options = OPTION(HELP);

	if (command) {
		text_printf(&help, "Usage: kticks %s [OPTION...] %s\n%s: %s.\n", command->name,
			    command->operands, command->name, topic_of(command).summary);
	} else {
		text_add(&help, "Usage: kticks [COMMAND] [OPTION...] [WHAT]\n"
				"Shows where the Linux kernel spends its time.\n\nCommands:\n");
		for (command = all; command->name; command++)
			add_help_entry(&help,
				       format_string("%s %s", command->name, command->operands),
				       topic_of(command).summary);
		command = all;
		options |= OPTION(VERSION);
	}
	if (takes_what(command))
		add_whats(&help, command);
	add_options(&help, command, options | command->options);
	text_printf(&help, "\nExample:\n  kticks %s%s\n\nThe manual is kticks(8).\n", command->name,
		    topic_of(command).example);
	return print_text(run, &help);
}
