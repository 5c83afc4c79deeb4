#include "cli/what.h"

#include "base/files.h"
#include "base/parse.h"
#include "log/files.h"
#include "sources/histogram.h"

#define SPAN_OPTIONS (OPTION(SINCE) | OPTION(UNTIL) | OPTION(TIMELINE))
#define LIVE_OPTIONS (OPTION(DURATION) | OPTION(RATE) | OPTION(NET_PROFILE))

bool is_log(const char *path)
{
	return is_folder(path) && !has_histogram(path) && is_log_folder(path);
}

struct what what_of_operand(const char *path)
{
	return (struct what){ .kind = is_log(path) ? WHAT_LOG : WHAT_INPUT, .path = path };
}

static bool check_for_log(struct run *run, const char *const *words, size_t count)
{
	bool ok = !has_option(run, SPAN_OPTIONS);

	/* A path that is missing gets a better message later. */
	for (size_t i = 0; i < count && !ok; i++)
		ok = is_log(words[i]) || !path_exists(words[i]);
	return ok || misuse(run, "--since, --until and --timeline need one log folder");
}

bool check_span_options(struct run *run)
{
	return check_for_log(run, run->words, run->word_count);
}

static struct what running_kernel(const struct run *run)
{
	uint64_t window_ms = has_option(run, OPTION(DURATION))
				     ? run->options.number[OPTION_DURATION]
				     : run->command->usual_ms;

	if (run->options.child)
		return (struct what){ .kind = WHAT_COMMAND, .command = run->options.child };
	return (struct what){ .kind = window_ms ? WHAT_WINDOW : WHAT_RUNNING,
			      .window_ms = window_ms };
}

bool what_parse(struct what *what, struct run *run, const char *const *words, size_t count)
{
	if (run->options.child && (count > 0 || has_option(run, OPTION(DURATION))))
		return misuse(run, "-- COMMAND cannot be mixed with an INPUT or -d");
	if (count > 0 && has_option(run, LIVE_OPTIONS))
		return misuse(run, "-d, --rate and --net-profile are for the running "
				   "kernel, and cannot be mixed with an INPUT");
	if (count > 0 && has_option(run, FILTER(BY_CPU)) &&
	    (run->command->options & ALL_FILTERS) != ALL_FILTERS)
		return misuse(run,
			      "%s takes --cpu only for the running kernel; 'kticks report --cpu' "
			      "filters an INPUT",
			      run->command->name);
	if (count == 2 && equal(words[0], "-") && equal(words[1], "-"))
		return misuse(run, "only one INPUT can be standard input");
	if (count == 2)
		*what = (struct what){ .kind = WHAT_DIFFERENCE,
				       .older = words[0],
				       .path = words[1] };
	else
		*what = count ? what_of_operand(words[0]) : running_kernel(run);
	return !IS_FULL_BUILD || check_for_log(run, words, count == 1 ? 1 : 0);
}
