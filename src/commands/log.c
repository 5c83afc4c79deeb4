/* kticks log. */
#include "cli/live.h"
#include "commands/commands.h"
#include "snapshot/log_folder.h"

/* Each kind of trouble is reported when it starts, not at every interval for months. */
struct logger {
	struct log_writer writer;
	bool cannot_write, cannot_trim;
};

static enum verdict log_interval(struct run *run, void *context, struct profile *profile)
{
	struct logger *logger = context;
	bool written = log_append(&logger->writer, profile, &run->error), trimmed;
	struct error trouble = { 0 };

	if (!written && !logger->cannot_write)
		say("%s. The ticks are kept for the next snapshot.",
		    text_string(&run->error.message));
	if (written && logger->cannot_write)
		say("%s: writing again", logger->writer.folder);
	logger->cannot_write = !written;
	/* After a failure too: a smaller limit than last time may be what makes room. */
	trimmed = log_trim(&logger->writer, &trouble);
	if (!trimmed && !logger->cannot_trim)
		say("%s", text_string(&trouble.message));
	logger->cannot_trim = !trimmed;
	error_deinit(&trouble);
	return written ? GO_ON : TRY_AGAIN_LATER;
}

int command_log(struct run *run)
{
	struct logger logger = { .writer = { .folder = run->words[0],
					     .keep = run->options.number[OPTION_KEEP],
					     .max_bytes = run->options.number[OPTION_MAX_SIZE] } };
	struct series series = { .context = &logger,
				 .is_unattended = true,
				 .take = log_interval,
				 .keyboard = NO_KEYBOARD };
	bool ok;

	if (logger.writer.keep && logger.writer.max_bytes)
		return finish(run, misuse(run, "give --keep or --max-size, not both"));
	ok = log_open(&logger.writer, &run->error) && measure_series(run, DETAIL_OFFSETS, &series);
	log_close(&logger.writer);
	return finish(run, ok);
}
