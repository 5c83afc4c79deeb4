#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/suggest.h"
#include "formats/formats.h"
#include "log/span.h"
#include "sources/sources.h"

static const struct option_spec specs[OPTIONS_IN_ALL] = {
	[OPTION_DURATION] = { "duration", "SECONDS", 'd' },
	[OPTION_INTERVAL] = { "interval", "SECONDS", 'i' },
	[OPTION_COUNT] = { "count", "N", 'c' },
	[OPTION_MAP] = { "map", "FILE", 'm' },
	[OPTION_FORCE] = { "force", NULL, 0 },
	[OPTION_FORMAT] = { "format", "", 'f' },
	[OPTION_OUTPUT] = { "output", "FILE", 'o' },
	[OPTION_TOP] = { "top", "N", 'n' },
	[OPTION_BY] = { "by", "", 0 },
	[OPTION_BUSY] = { "busy", NULL, 0 },
	[OPTION_RULES] = { "rules", "FILE", 0 },
	[OPTION_SOURCE] = { "source", "", 0 },
	[OPTION_RATE] = { "rate", "HZ", 0 },
	[OPTION_CALLERS] = { "callers", NULL, 0 },
	[OPTION_SINCE] = { "since", "TIME", 0 },
	[OPTION_UNTIL] = { "until", "TIME", 0 },
	[OPTION_TIMELINE] = { "timeline", NULL, 0 },
	[OPTION_KEEP] = { "keep", "N", 0 },
	[OPTION_MAX_SIZE] = { "max-size", "SIZE", 0 },
	[OPTION_MAX_AGE] = { "max-age", "TIME", 0 },
	[OPTION_FAIL_ABOVE] = { "fail-above", "METRIC=VALUE", 0 },
	[OPTION_NET_PROFILE] = { "net-profile", NULL, 0 },
	[OPTION_ROOT] = { "root", "DIR", 0 },
	[OPTION_HELP] = { "help", NULL, 'h' },
	[OPTION_VERSION] = { "version", NULL, 'V' },
};

static bool is_filter(size_t option)
{
	return option >= OPTION_FILTER && option < OPTION_FILTER + DIMENSION_COUNT;
}

struct option_spec option_spec(size_t option)
{
	const struct dimension *dimension;

	if (!is_filter(option))
		return specs[option];
	dimension = &dimensions[option - OPTION_FILTER];
	return (struct option_spec){ .name = dimension->matches ? dimension->name : NULL,
				     .value = dimension->filter_value };
}

/* The names that an option chooses from, and then NULL. */
static const char *choice_of(size_t option, size_t index)
{
	if (option == OPTION_FORMAT)
		return formats[index].name;
	if (option == OPTION_BY && index < DIMENSION_COUNT)
		return dimensions[index].name;
	return option == OPTION_SOURCE && sources[index] ? sources[index]->name : NULL;
}

void add_option_value(struct text *out, size_t option)
{
	for (size_t i = 0; choice_of(option, i); i++)
		text_printf(out, "%s%s", i ? "|" : "", choice_of(option, i));
	text_add(out, option_spec(option).value ? option_spec(option).value : "");
}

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

static bool take_choice(struct options *options, size_t option, const char *value,
			struct suggestions *near)
{
	const char *choice;
	size_t row = 0;

	for (; (choice = choice_of(option, row)) && !equal(choice, value); row++)
		suggestions_offer(near, choice);
	if (choice && option == OPTION_FORMAT)
		options->format = &formats[row];
	else if (choice && option == OPTION_SOURCE)
		options->source = sources[row];
	else if (choice)
		options->view.by = (enum dimension_id)row;
	return choice != NULL;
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

static const char *unless(bool is_valid, const char *expected)
{
	return is_valid ? NULL : expected;
}

/* These two give NULL if the value is good, else what was expected. */

static const char *take_for_analysis(struct options *options, enum option_id option,
				     const char *value)
{
	uint64_t *number = &options->number[option];

	if (option == OPTION_SINCE || option == OPTION_UNTIL)
		return unless(parse_time(value, 0, number) || parse_interval(value, number),
			      "a time such as '2026-01-31 03:10', 03:10 or 10m");
	if (option == OPTION_FAIL_ABOVE)
		return unless(add_limit(options, value), "METRIC=NUMBER");
	if (option == OPTION_RULES)
		append(&options->rule_files, &options->rule_file_count, value);
	return unless(*value, "a name");
}

static const char *take_value(struct options *options, enum option_id option, const char *value)
{
	uint64_t *number = &options->number[option];

	if (is_filter(option) && *value) {
		const struct dimension *dimension = &dimensions[option - OPTION_FILTER];

		options->view.filters[option - OPTION_FILTER] = value;
		return dimension->check_filter ? dimension->check_filter(value) : NULL;
	}
	switch (option) {
	case OPTION_DURATION:
	case OPTION_INTERVAL:
	case OPTION_MAX_AGE:
		return unless(parse_duration(value, number) && *number > 0 &&
				      *number < LATEST_TIME_MS,
			      "a time above 0, such as 5, 0.5 or 10m");
	case OPTION_COUNT:
	case OPTION_KEEP:
		return unless(parse_decimal(value, number) && *number > 0,
			      "a whole number above 0");
	case OPTION_TOP:
		if (!parse_decimal(value, number))
			return "a whole number";
		options->view.height = *number ? (size_t)min_u64(*number, ALL_ROWS) : ALL_ROWS;
		return NULL;
	case OPTION_RATE:
		return unless(parse_decimal(value, number) && *number > 0 &&
				      *number <= HIGHEST_RATE_HZ,
			      "a whole number from 1 to 100000");
	case OPTION_MAX_SIZE:
		return unless(parse_size(value, number) && *number >= 1024,
			      "a size of 1K or more, such as 500K or 2M");
	case OPTION_MAP:
		append(&options->maps.arguments, &options->maps.count, value);
		return unless(*value, "a name");
	default:
		return IS_FULL_BUILD ? take_for_analysis(options, option, value)
				     : unless(*value, "a name");
	}
}

/* `attached` is the rest of the option's own argument, or NULL. Else the next argument is used. */
static bool take_option(struct options *options, size_t option, const char *attached, char ***rest,
			struct error *error)
{
	struct option_spec spec = option_spec(option);
	const char *value = attached || !spec.value || !**rest ? attached : *(*rest)++, *expected;
	struct suggestions near = { .typed = value };
	struct text usage = { 0 };
	char *hint;

	options->given |= UINT64_C(1) << option;
	options->text[option] = value;
	if (!spec.value)
		return !value || fail(error, "--%s takes no value", spec.name);
	add_option_value(&usage, option);
	if (value && !choice_of(option, 0))
		expected = take_value(options, (enum option_id)option, value);
	else
		expected = unless(value && take_choice(options, option, value, &near), usage.bytes);
	hint = suggestions_phrase(&near, "");
	if (expected)
		error_set(error, value ? "--%s takes %s, not '%s'%s" : "--%s needs a value: %s",
			  spec.name, expected, value, hint);
	text_deinit(&usage);
	free(hint);
	return expected == NULL;
}

static size_t find_long(const char *name, size_t length)
{
	for (size_t option = 0; option < OPTIONS_IN_ALL; option++) {
		const char *known = option_spec(option).name;

		if (known && strlen(known) == length && starts_with(name, known))
			return option;
	}
	return NOT_FOUND;
}

static bool fail_unknown(const char *argument, struct error *error)
{
	const char *name = argument + strspn(argument, "-");
	char *typed = copy_bytes(name, strcspn(name, "=")), *phrase;
	struct suggestions near = { .typed = typed };

	for (size_t option = 0; option < OPTIONS_IN_ALL && strlen(typed) > 1; option++)
		if (option_spec(option).name)
			suggestions_offer(&near, option_spec(option).name);
	phrase = suggestions_phrase(&near, "--");
	error_set(error, "unknown option '%s'%s", argument, phrase);
	free(phrase);
	free(typed);
	return false;
}

static bool parse_option(struct options *options, const char *argument, char ***rest,
			 struct error *error)
{
	const char *name = argument + (argument[1] == '-' ? 2 : 1), *sign = strchr(name, '=');
	size_t named = find_long(name, strcspn(name, "="));

	if (argument[1] == '-' && named != NOT_FOUND)
		return take_option(options, named, sign ? sign + 1 : NULL, rest, error);
	/* -output is a slip for --output, not a request for a file called utput. */
	for (size_t option = 0; option < OPTIONS_IN_ALL && named == NOT_FOUND; option++)
		if (specs[option].letter == argument[1])
			return take_option(options, option, name[1] ? name + 1 : NULL, rest, error);
	return fail_unknown(argument, error);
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
	options->view.leaves_out_idle = options->given & OPTION(BUSY);
	options->maps.force = options->given & OPTION(FORCE);
	return true;
}
