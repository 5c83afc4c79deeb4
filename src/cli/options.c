#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/suggest.h"
#include "sources/sources.h"
#include "system/cpus.h"

const struct option_spec option_specs[OPTIONS_IN_ALL] = {
	{ 'd', "duration", "SECONDS", "measure the running kernel for this long" },
	{ 'i', "interval", "SECONDS", "the length of each interval" },
	{ 'c', "count", "N", "stop after N intervals" },
	{ 'm', "map", "FILE", "symbols: FILE, FILE@ADDRESS or a folder; repeatable" },
	{ 0, "force", NULL, "use symbols that do not fit" },
	{ 'f', "format", "table|tsv|json|html|pprof|folded|callgrind|prometheus",
	  "without it, the extension of -o decides" },
	{ 'o', "output", "FILE", "write there; - is standard output" },
	{ 'n', "top", "N", "show N rows; 0 shows all" },
	{ 0, "by", "function|module|subsystem", "what a row is" },
	{ 0, "module", "NAME", "keep one module; vmlinux is the kernel image" },
	{ 0, "rules", "FILE", "more subsystem rules; repeatable" },
	{ 0, "source", "histogram|sampler", "/proc/profile, or the CPU clock, which sees modules" },
	{ 0, "rate", "HZ", "samples per second and CPU (491)" },
	{ 0, "cpu", "LIST", "sample only these CPUs, as in 0,2-3" },
	{ 0, "callers", NULL, "sample call chains too" },
	{ 0, "since", "TIME", "in a log folder: a date, 03:10, or an age such as 10m" },
	{ 0, "until", "TIME", "the same, for the end" },
	{ 0, "timeline", NULL, "a line for each interval of a log folder" },
	{ 0, "keep", "N", "keep the newest N snapshots" },
	{ 0, "max-size", "SIZE", "keep the newest SIZE bytes, as in 2M" },
	{ 0, "fail-above", "METRIC=VALUE", "exit with 3 if the metric is above it; repeatable" },
	{ 0, "net-profile", NULL, "read /proc/net/profile too, which clears it" },
	{ 0, "root", "DIR", "look for /proc, /sys and /boot under DIR" },
	{ 'h', "help", NULL, "show this help" },
	{ 'V', "version", NULL, "show the version" },
};

void options_deinit(struct options *options)
{
	for (size_t i = 0; i < options->limit_count; i++)
		free(options->limits[i].metric);
	free(options->limits);
	free(options->maps.arguments);
	free(options->rule_files);
	free(options->words);
	*options = (struct options){ 0 };
}

static void append(const char ***list, size_t *count, const char *word)
{
	*list = grow(*list, *count, sizeof **list);
	(*list)[(*count)++] = word;
}

/* The choices are listed in the order of their enum. */
static bool parse_choice(const struct option_spec *spec, const char *value, uint64_t *index,
			 struct error *error)
{
	struct suggestions near = { .typed = value };
	char *choices = copy_string(spec->value), *phrase;
	bool found = false;

	*index = 0;
	for (const char *choice = strtok(choices, "|"); choice && !found;
	     choice = strtok(NULL, "|")) {
		found = equal(choice, value);
		*index += !found;
		suggestions_offer(&near, choice);
	}
	phrase = suggestions_phrase(&near, "");
	if (!found)
		error_set(error, "--%s takes %s, not '%s'%s", spec->name, spec->value, value,
			  phrase);
	free(phrase);
	free(choices);
	return found;
}

static bool add_limit(struct options *options, const char *value)
{
	const char *sign = strrchr(value, '='), *number = sign ? sign + 1 : "";
	uint64_t thousandths;

	if (!scan_thousandths(&number, &thousandths) || (*number && !matches_any("% k M", number)))
		return false;
	/* As triage prints rates. */
	thousandths = scale(thousandths, *number == 'k' ? 1000 : *number == 'M' ? 1000000 : 1, 1);
	options->limits = grow(options->limits, options->limit_count, sizeof *options->limits);
	options->limits[options->limit_count++] =
		(struct limit){ copy_bytes(value, (size_t)(sign - value)), thousandths };
	return true;
}

static bool is_cpu_list(const char *value)
{
	bool members[MAX_CPUS];

	return parse_cpu_list(value, members);
}

/* NULL if the value is good, else what was expected. */
static const char *take_value(struct options *options, enum option_id option, const char *value)
{
	uint64_t *number = &options->number[option];

	switch (option) {
	case OPTION_DURATION:
	case OPTION_INTERVAL:
		return parse_duration(value, number) && *number > 0 && *number < LATEST_TIME_MS
			       ? NULL
			       : "a time above 0, such as 5, 0.5 or 10m";
	case OPTION_COUNT:
	case OPTION_KEEP:
		return parse_decimal(value, number) && *number > 0 ? NULL
								   : "a whole number above 0";
	case OPTION_TOP:
		return parse_decimal(value, number) ? NULL : "a whole number";
	case OPTION_RATE:
		return parse_decimal(value, number) && *number > 0 && *number <= HIGHEST_RATE_HZ
			       ? NULL
			       : "a whole number from 1 to 100000";
	case OPTION_MAX_SIZE:
		return parse_size(value, number) && *number >= 1024
			       ? NULL
			       : "a size of 1K or more, such as 500K or 2M";
	case OPTION_CPU:
		return is_cpu_list(value) ? NULL : "a list such as 0,2-3";
	case OPTION_SINCE:
	case OPTION_UNTIL:
		return parse_time(value, 0, number)
			       ? NULL
			       : "a time such as '2026-01-31 03:10', 03:10 or 10m";
	case OPTION_FAIL_ABOVE:
		return add_limit(options, value) ? NULL : "METRIC=NUMBER";
	case OPTION_MAP:
		append(&options->maps.arguments, &options->maps.count, value);
		break;
	case OPTION_RULES:
		append(&options->rule_files, &options->rule_file_count, value);
		break;
	default:
		break;
	}
	return *value ? NULL : "a name";
}

/* `value` is the text attached to the option, or NULL. Otherwise the next argument is used. */
static bool take_option(struct options *options, size_t option, const char *value, char ***rest,
			struct error *error)
{
	const struct option_spec *spec = &option_specs[option];
	const char *expected;

	options->given |= UINT32_C(1) << option;
	if (!spec->value)
		return !value || fail(error, "--%s takes no value", spec->name);
	if (!value && !**rest)
		return fail(error, "--%s needs a value: %s", spec->name, spec->value);
	value = options->text[option] = value ? value : *(*rest)++;
	if (strchr(spec->value, '|'))
		return parse_choice(spec, value, &options->number[option], error);
	expected = take_value(options, (enum option_id)option, value);
	return !expected || fail(error, "--%s takes %s, not '%s'", spec->name, expected, value);
}

static size_t find_long(const char *name, size_t length)
{
	for (size_t option = 0; option < OPTIONS_IN_ALL; option++)
		if (strlen(option_specs[option].name) == length &&
		    strncmp(option_specs[option].name, name, length) == 0)
			return option;
	return NOT_FOUND;
}

static bool fail_unknown(const char *argument, struct error *error)
{
	const char *name = argument + strspn(argument, "-");
	char *typed = copy_bytes(name, strcspn(name, "=")), *phrase;
	struct suggestions near = { .typed = typed };

	for (size_t option = 0; option < OPTIONS_IN_ALL && strlen(typed) > 1; option++)
		suggestions_offer(&near, option_specs[option].name);
	phrase = suggestions_phrase(&near, "--");
	error_set(error, "unknown option '%s'%s", argument, phrase);
	free(phrase);
	free(typed);
	return false;
}

static bool parse_option(struct options *options, const char *argument, char ***rest,
			 struct error *error)
{
	size_t length = strcspn(argument + 2, "="), option = 0;

	if (argument[1] == '-') {
		option = find_long(argument + 2, length);
		if (option == NOT_FOUND)
			return fail_unknown(argument, error);
		return take_option(options, option,
				   argument[2 + length] ? argument + 3 + length : NULL, rest,
				   error);
	}
	while (option < OPTIONS_IN_ALL && option_specs[option].letter != argument[1])
		option++;
	/* -output is a slip for --output, not a request for a file called utput. */
	if (option == OPTIONS_IN_ALL ||
	    find_long(argument + 1, strcspn(argument + 1, "=")) != NOT_FOUND)
		return fail_unknown(argument, error);
	return take_option(options, option, argument[2] ? argument + 2 : NULL, rest, error);
}

bool options_parse(struct options *options, char **arguments, struct error *error)
{
	while (*arguments && !options->child && !options->readprofile) {
		const char *argument = *arguments++;

		if (equal(argument, "--"))
			options->child = arguments;
		else if (options->word_count == 0 && equal(argument, "readprofile"))
			options->readprofile = arguments - 1;
		else if (argument[0] != '-' || argument[1] == '\0')
			append(&options->words, &options->word_count, argument);
		else if (!parse_option(options, argument, &arguments, error))
			return false;
	}
	options->maps.force = options->given & OPTION(FORCE);
	return true;
}
