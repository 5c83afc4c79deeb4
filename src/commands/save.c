/* kticks save, and kticks merge. */
#include "cli/what.h"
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
	show_progress(NULL, 0);
	say_warnings(&profile->warnings);
	return snapshot_save(run->output, profile, &run->error);
}

int command_save(struct run *run)
{
	const struct needs needs = { .offsets = true, .subsystems = true };
	struct loaded loaded = { 0 };
	bool ok = check_output_given(run) &&
		  load_what(run, run->words, run->word_count, &needs, &loaded) &&
		  save(run, &loaded.profile);

	loaded_deinit(&loaded);
	return finish(run, ok);
}

int command_merge(struct run *run)
{
	const struct needs needs = { .subsystems = true, .is_one_of_many = true };
	struct sum sum = { .by_name = true };
	struct profile merged = { 0 };
	bool ok = check_output_given(run);

	for (size_t i = 0; ok && i < run->word_count; i++) {
		struct loaded loaded = { 0 };

		ok = load_what(run, &run->words[i], 1, &needs, &loaded) &&
		     sum_add(&sum, &loaded.profile, run->words[i], &run->error);
		loaded_deinit(&loaded);
		show_progress("inputs merged", i + 1);
	}
	ok = ok && sum_finish(&sum, &merged, &run->error) && save(run, &merged);
	profile_deinit(&merged);
	sum_deinit(&sum);
	return finish(run, ok);
}
