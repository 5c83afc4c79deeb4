/* In the place of commands/help.c: names, without meanings. */
#include "base/parse.h"
#include "commands/commands.h"

const char readprofile_help[] = "Usage: readprofile [-abinrsv] [-m MAP] [-p BUFFER] [-M N]\n";

bool show_help(struct run *run, const struct command *all, const struct command *command)
{
	uint64_t options = (command ? command : all)->options;
	struct text help = { 0 };

	for (const struct command *each = all; each->name; each++)
		if (!command || each == command)
			text_printf(&help, "kticks %s %s\n", each->name, each->operands);
	for (size_t option = 0; option < OPTIONS_IN_ALL; option++) {
		struct option_spec spec = option_spec(option);

		if (!(options >> option & 1) || !spec.name)
			continue;
		text_printf(&help, spec.letter ? "  -%c, " : "    %c ",
			    spec.letter ? spec.letter : ' ');
		text_printf(&help, "--%s ", spec.name);
		if (option == OPTION_FORMAT)
			text_add(&help, "table|tsv");
		else
			add_option_value(&help, option);
		text_add(&help, "\n");
	}
	text_add(&help, "This is the small build. The manual is kticks(8).\n");
	return print_text(run, &help);
}

bool check_small_build(struct run *run)
{
	const struct options *options = &run->options;
	const char *const *words = options->words;
	size_t at = options->word_count > 1 && equal(words[0], "help");
	const char *command = options->word_count ? words[at] : "";
	uint64_t lacking = OPTION(RULES) | OPTION(MAX_AGE) | OPTION(SINCE) | OPTION(UNTIL) |
			   OPTION(TIMELINE) |
			   (matches_any("save log", command) ? 0 : OPTION(CALLERS));

	if (matches_any("triage watch compare merge modules annotate", command))
		return lacks(run, command);
	for (size_t option = 0; option < OPTIONS_IN_ALL; option++)
		if ((options->given & lacking) >> option & 1)
			return lacks(run, option_spec(option).name);
	return !view_uses(&options->view, BY_SUBSYSTEM) || lacks(run, "subsystems");
}
