/* kticks log. */
#include "cli/live.h"
#include "commands/commands.h"
#include "logger/logger.h"

struct logging {
	struct logger logger;
	/* Each kind of trouble is reported when it starts, not at every interval for months. */
	bool cannot_write, cannot_trim;
};

static enum verdict log_interval(struct run *run, void *context, struct profile *profile)
{
	struct logging *logging = context;
	struct error trouble = { 0 };
	bool written, trimmed;

	if (!has_option(run, OPTION(CALLERS)))
		keep_only_charges(profile);
	written = logger_add(&logging->logger, profile, &run->error);

	if (!written && !logging->cannot_write)
		say("%s. The ticks are kept for the next snapshot.",
		    text_string(&run->error.message));
	if (written && logging->cannot_write)
		say("%s: writing again", run->words[0]);
	logging->cannot_write = !written;
	trimmed = logger_trim(&logging->logger, &trouble);
	if (!trimmed && !logging->cannot_trim)
		say("%s", text_string(&trouble.message));
	logging->cannot_trim = !trimmed;
	error_deinit(&trouble);
	return written ? GO_ON : TRY_AGAIN_LATER;
}

static void tell_reach(const struct log_limits *limits, uint64_t interval_ms)
{
	struct log_reach reach = log_estimate_reach(limits, interval_ms);

	if (reach.in_all_ms > reach.apart_ms)
		say("%s will hold about %s interval by interval, and %s in all", limits->folder,
		    rough_duration(reach.apart_ms).text, rough_duration(reach.in_all_ms).text);
	else if (reach.in_all_ms != UINT64_MAX)
		say("%s will hold about %s", limits->folder, rough_duration(reach.in_all_ms).text);
}

bool command_log(struct run *run)
{
	const uint64_t *numbers = run->options.number;
	struct judge judge = { .classifier = &run->classifier };
	struct logging logging = { .logger.limits = { run->words[0], numbers[OPTION_KEEP],
						      numbers[OPTION_MAX_SIZE],
						      numbers[OPTION_MAX_AGE], &judge } };
	struct series series = { &logging, log_interval, .is_unattended = true };
	bool ok;

	if (numbers[OPTION_KEEP] && numbers[OPTION_MAX_SIZE])
		return misuse(run, "give --keep or --max-size, not both");
	ok = logger_open(&logging.logger, &run->error);
	if (IS_FULL_BUILD && ok)
		tell_reach(&logging.logger.limits, length_ms(run, OPTION_INTERVAL));
	if (ok && !numbers[OPTION_KEEP] && !numbers[OPTION_MAX_SIZE])
		say("%s will stop growing before less than %" PRIu64 " KiB of its disk is free",
		    run->words[0], logger_reserve(&logging.logger) >> 10);
	ok = ok && measure_series(run, DETAIL_OFFSETS, &series);
	logger_close(&logging.logger);
	return ok;
}
