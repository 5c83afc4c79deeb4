/* Checks the command line against the command table, and starts the command. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "base/suggest.h"
#include "cli/run.h"
#include "commands/commands.h"
#include "formats/formats.h"

static bool fail_unknown_word(struct run *run, const char *word)
{
	struct suggestions near = { .typed = word };
	char *phrase;

	for (const struct command *command = commands; command->name; command++)
		suggestions_offer(&near, command->name);
	phrase = suggestions_phrase(&near, "");
	(void)misuse(run, "'%s' is neither a command nor a file%s", word,
		     *phrase               ? phrase
		     : is_digit(word[0])   ? "; a time goes after -d"
		     : strpbrk(word, "./") ? ""
					   : "; a program to run goes after --");
	free(phrase);
	return false;
}

static bool choose_command(struct run *run)
{
	const struct options *options = &run->options;
	const char *first = options->word_count ? options->words[0] : NULL;

	run->words = options->words;
	run->word_count = options->word_count;
	run->command = find_command(options->readprofile ? "readprofile" : first ? first : "");
	if (run->command && first) {
		run->words++;
		run->word_count--;
	}
	return run->command || !first || equal(first, "-") || path_exists(first) ||
	       fail_unknown_word(run, first);
}

static const char *hint_for_extra_word(const struct command *command, const char *word)
{
	if (ends_with(word, ".snap"))
		return "; name a log by its folder, or add snapshots up with 'kticks merge'";
	return is_digit(word[0]) && command->options & OPTION(INTERVAL)
		       ? "; an interval goes after -i"
		       : "";
}

static bool check_usage(struct run *run)
{
	const struct command *command = run->command;

	for (size_t option = 0; option < OPTIONS_IN_ALL; option++)
		if ((run->options.given & ~command->options) >> option & 1)
			return misuse(run, "%s does not take --%s", command->name,
				      option_spec(option).name);
	if (run->options.child && !takes_what(command))
		return misuse(run, "%s does not run a COMMAND, which is what -- starts",
			      command->name);
	if (run->options.child && !run->options.child[0])
		return misuse(run, "-- must be followed by a COMMAND");
	if (run->word_count < command->fewest_words)
		return misuse(run, "%s needs %s", command->name, command->operands);
	if (run->word_count > command->most_words)
		return misuse(run, "'%s' is one word too many for %s%s",
			      run->words[command->most_words], command->name,
			      IS_FULL_BUILD ? hint_for_extra_word(command,
								  run->words[command->most_words])
					    : "");
	return true;
}

static bool refuse_format(struct run *run)
{
	struct text others = { 0 };

	list_formats(&others, false, ", ");
	(void)misuse(run, "%s has no %s format; use one of %s",
		     has_trait(run, SHOWS_PROFILE) ? "--timeline" : run->command->name,
		     run->format->name, others.bytes);
	text_deinit(&others);
	return false;
}

static bool check_format(struct run *run)
{
	if (run->format->needs_profile &&
	    (!has_trait(run, SHOWS_PROFILE) || has_option(run, OPTION(TIMELINE))))
		return refuse_format(run);
	if (run->command->options & OPTION(FORMAT) && !has_option(run, OPTION(FORMAT)) &&
	    matches_any("*.svg *.csv *.png *.pdf *.htm *.pprof", run->output))
		say("note: no format has the extension of %s, so it gets a table; see -f",
		    run->output);
	if (run->format->is_binary && matches_any("- /dev/stdout /dev/tty", run->output) &&
	    isatty(STDOUT_FILENO))
		return misuse(run, "%s is a binary format; send it to a file with -o, or to a pipe",
			      run->format->name);
	return true;
}

static bool choose_output(struct run *run)
{
	const struct options *options = &run->options;
	bool has_formats = run->command->options & OPTION(FORMAT);

	run->output = has_option(run, OPTION(OUTPUT)) ? options->text[OPTION_OUTPUT] : "-";
	run->format = options->format ? options->format : formats;
	for (const struct format *format = formats; format->name && has_formats && !options->format;
	     format++)
		if (ends_with(run->output, format->extension))
			run->format = format;
	if (!run->format->write)
		return lacks(run, run->format->name);
	if (IS_FULL_BUILD && !check_format(run))
		return false;
	run->likes_chains = has_trait(run, SERVES_TRIAGE);
	run->scope = run->likes_chains || run->format->needs_counters ? SCOPE_TRIAGE : SCOPE_BASIC;
	input_watch_for(equal(run->output, "-") ? NULL : run->output);
	/* A table in the place of a snapshot would lose the measurement. */
	if (has_formats && ends_with(run->output, ".snap"))
		return misuse(run, "%s writes a table, not a snapshot; use 'kticks save -o %s'",
			      run->command->name, run->output);
	return outfile_check(run->output, &run->error);
}

static bool load_rules(struct run *run)
{
	for (size_t i = 0; i < run->options.rule_file_count; i++)
		if (!rules_add_file(&run->classifier.own, run->options.rule_files[i], &run->error))
			return false;
	return true;
}

static bool start(struct run *run, char **arguments)
{
	struct options *options = &run->options;

	if (arguments[0] && equal(base_name(arguments[0]), "readprofile")) {
		options->readprofile = arguments;
	} else if (arguments[0] && !options_parse(options, arguments + 1, &run->error)) {
		run->is_misused = true;
		run->command = options->word_count ? find_command(options->words[0]) : NULL;
		return false;
	}
	if (!(IS_FULL_BUILD || check_small_build(run)) || !choose_command(run))
		return false;
	if (has_option(run, OPTION(HELP)))
		return show_help(run, commands, run->command);
	if (has_option(run, OPTION(VERSION)))
		return show_version(run);
	run->command = run->command ? run->command : commands;
	run->root = has_option(run, OPTION(ROOT)) ? options->text[OPTION_ROOT] : "";
	return check_usage(run) && choose_output(run) && load_rules(run) &&
	       run->command->perform(run);
}

int main(int count, char **arguments)
{
	static struct run run;
	int status;

	(void)count;
	on_out_of_memory(die_of_memory);
	fill_closed_streams();
	/* A closed pipe and a size limit are met as failed writes, so that files are cleared up. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	status = finish(&run, start(&run, arguments));
	options_deinit(&run.options);
	classifier_deinit(&run.classifier);
	late_names_deinit(&run.late_names);
	tally_deinit(&run.said_notes);
	error_deinit(&run.error);
	error_deinit(IGNORED);
	return status;
}
