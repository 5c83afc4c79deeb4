/* kticks save, and kticks merge. */
#include "analysis/missing_time.h"
#include "base/parse.h"
#include "cli/load.h"
#include "commands/commands.h"
#include "profile/sum.h"
#include "snapshot/snapshot.h"

static bool check_output_given(struct run *run)
{
	return has_option(run, OPTION(OUTPUT)) ||
	       misuse(run, "%s needs -o FILE; -o - is standard output", run->command->name);
}

static bool save(struct run *run, const struct profile *profile)
{
	struct tally notes = { 0 };

	show_progress(NULL, 0);
	warnings_put_in_words(&notes, &profile->warnings, "");
	note_missing_time(&notes, profile);
	say_notes(&notes);
	if (profile->nameless_count > 0 && !equal(run->output, "-"))
		say("note: some ticks have only addresses; -m can name them later, on any machine");
	return check_output_is_no_input(run) &&
	       snapshot_save(run->output, profile, WHOLE_ADDRESSES, &run->error);
}

bool command_save(struct run *run)
{
	struct loaded loaded = { .detail = DETAIL_OFFSETS };
	bool ok = check_output_given(run) && load_operands(run, &loaded) &&
		  save(run, &loaded.profile);

	loaded_deinit(&loaded);
	return ok;
}

bool command_merge(struct run *run)
{
	struct sum sum = { .by_name = true };
	struct profile merged = { 0 };
	bool ok = check_output_given(run) && check_span_options(run, run->words, run->word_count);

	for (size_t i = 0; ok && i < run->word_count; i++) {
		struct loaded loaded = { .detail = DETAIL_SUBSYSTEMS };

		ok = load_stored(run, NULL, run->words[i], &loaded) &&
		     sum_add(&sum, &loaded.profile, run->words[i], &run->error);
		if (ok && loaded.profile.nameless_count > 0)
			say("note: some ticks in %s have no names, and a merge keeps no addresses; "
			    "name them now with -m",
			    run->words[i]);
		loaded_deinit(&loaded);
		show_progress("inputs merged", i + 1);
	}
	ok = ok && sum_finish(&sum, &merged, &run->error) && save(run, &merged);
	profile_deinit(&merged);
	sum_deinit(&sum);
	return ok;
}
