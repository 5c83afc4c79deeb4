#include "sources/kmod_stream.h"

#include <string.h>

#include "base/escape.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/parse.h"
#include "system/cpus.h"

#define STREAM_VERSION 1
#define LONGEST_PERIOD_NS 1000000000
#define DAMAGED "is damaged; capture it again"

void kmod_stream_deinit(struct kmod_stream *stream)
{
	tally_deinit(&stream->anchors);
}

/* The commonest first. "-" is for a kernel that cannot tell. */
static const char *const contexts[] = { CONTEXT_SOFTIRQ, CONTEXT_IDLE, CONTEXT_TASK, CONTEXT_IRQ,
					"-" };

/* In one pass, where next_word and parse_hex would take two over most of what the module says. */
static bool next_hex(char **cursor, uint64_t *value)
{
	const char *end = skip_blanks(*cursor);

	if (!scan_hex(&end, value) || (*end && !is_blank(*end)))
		return false;
	*cursor += end - *cursor;
	return true;
}

/* CPU CONTEXT ADDRESS RETURN_ADDRESS PROCESS */
static bool take_sample(const struct kmod_stream *stream, const char *first, char *rest,
			struct samples *samples)
{
	size_t context = find_word(contexts, COUNT_OF(contexts), next_word(&rest));
	uint64_t cpu, caller;
	struct sample sample = { .count = 1, .callers = &caller };
	char *process;

	if (!parse_decimal(first, &cpu) || cpu >= MAX_CPUS || context == NOT_FOUND ||
	    !next_hex(&rest, &sample.address) || !next_hex(&rest, &caller))
		return false;
	process = next_word(&rest);
	if (process && (!unescape(process) || next_word(&rest)))
		return false;
	if (stream->cpus && !cpu_list_has(stream->cpus, cpu))
		return true;
	sample.labels.values[LABEL_CPU] = first;
	sample.labels.values[LABEL_CONTEXT] =
		contexts[context][0] == '-' ? NULL : contexts[context];
	/* Each CPU's idle task has its own name, which the CPU label already tells. */
	sample.labels.values[LABEL_PROCESS] =
		process && starts_with(process, "swapper/") ? "swapper" : process;
	/* A small number in the register is no address in the kernel. */
	sample.depth = stream->wants_callers && caller > sample.address / 2;
	samples->width = 1;
	samples_add(samples, &sample);
	return true;
}

/* KIND CPU START_MS LENGTH_MS ADDRESS RETURN_ADDRESS PROCESS */
static bool take_holdup(const struct kmod_stream *stream, const char *word, char *rest,
			struct samples *samples)
{
	size_t kind = find_word(holdup_names, HOLDS_US, word);
	struct holdup holdup = { (enum holdup_kind)kind,
				 .cpu = (uint32_t)decimal_or_zero(next_word(&rest)) };
	char *process;

	if (kind == NOT_FOUND || !parse_decimal(next_word(&rest), &holdup.start_ms) ||
	    !parse_decimal(next_word(&rest), &holdup.length_ms) || holdup.length_ms > UINT32_MAX ||
	    !next_hex(&rest, &holdup.frames[0]) || !next_hex(&rest, &holdup.frames[1]))
		return false;
	process = next_word(&rest);
	if (process && unescape(process))
		memcpy(holdup.process, process, strnlen(process, sizeof holdup.process - 1));
	/* Elsewhere the register may point anywhere. */
	if (stream->chain_kind != CHAINS_FROM_REGISTER || holdup.frames[1] < holdup.frames[0] / 2)
		holdup.frames[1] = 0;
	holdups_add(&samples->holdups, &holdup);
	return true;
}

static enum chain_kind chain_kind_called(const char *word)
{
	if (equal(word, "exact"))
		return CHAINS_FROM_REGISTER;
	return equal(word, "none") ? CHAINS_UNAVAILABLE : CHAINS_FROM_STALE_REGISTER;
}

/* Any other line is a later module's, or a shell's prompt. Neither holds ticks. */
static bool take_record(struct kmod_stream *stream, const char *name, char *rest,
			struct samples *samples)
{
	const char *word = next_word(&rest);
	uint64_t number;

	if (equal(name, "holdup"))
		return take_holdup(stream, word, rest, samples);
	if (equal(name, "period-ns")) {
		if (!parse_decimal(word, &number) || number > LONGEST_PERIOD_NS)
			return false;
		stream->period_ns = number;
	} else if (equal(name, "anchor")) {
		if (!next_hex(&rest, &number))
			return false;
		if (stream->anchors.count < MAX_ANCHORS)
			tally_add_string(&stream->anchors, word, number);
	} else if (equal(name, "lost")) {
		if (!parse_decimal(word, &number) || number > MAX_TICKS - samples->lost)
			return false;
		samples->lost += number;
	} else if (equal(name, "return-address") && word) {
		stream->chain_kind = chain_kind_called(word);
		stream->wants_callers |=
			stream->likes_callers && stream->chain_kind != CHAINS_UNAVAILABLE;
	}
	stream->seeks_holdups |= equal(name, "seeks-holdups");
	return true;
}

const char *kmod_stream_take(struct kmod_stream *stream, char *line, struct samples *samples)
{
	const char *first = next_word(&line);

	if (!first)
		return NULL;
	if (is_digit(first[0]) && stream->version != 0)
		return stream->period_ns && take_sample(stream, first, line, samples) ? NULL
										      : DAMAGED;
	if (!equal(first, "kticks-samples"))
		return stream->version == 0 || take_record(stream, first, line, samples) ? NULL
											 : DAMAGED;
	if (stream->version != 0)
		return "starts a second capture; keep each in a folder of its own";
	if (!parse_decimal(next_word(&line), &stream->version) || stream->version != STREAM_VERSION)
		return "is from a newer kticks.ko; use the kticks that came with it";
	return NULL;
}

void kmod_stream_describe(const struct kmod_stream *stream, struct samples *samples)
{
	samples->width = 1;
	samples->period_ns = stream->period_ns;
	samples->wants_chains = stream->wants_callers;
	samples->holdups.sought = stream->seeks_holdups ? ~0U : 0;
	samples->chain_kind = stream->chain_kind;
	for (size_t i = samples->anchors.count; i < stream->anchors.count; i++)
		tally_add_string(&samples->anchors, tally_string(&stream->anchors, i),
				 stream->anchors.entries[i].count);
}

void kmod_stream_parse(struct kmod_stream *stream, struct samples *samples, struct input *input)
{
	char *line;

	while ((line = input_line(input))) {
		const char *problem = kmod_stream_take(stream, line, samples);

		if (problem)
			input_fail(input, "%s", problem);
		if (samples->details.count > MAX_LABEL_SETS ||
		    (samples->area_count > 0 && samples->areas[0].tidy_count > MAX_PLACES))
			input_fail(input,
				   "is over the limit of %" PRIu32 " spots or %" PRIu32
				   " sets of labels and callers; capture a shorter time",
				   MAX_PLACES, MAX_LABEL_SETS);
	}
	if (stream->period_ns == 0) {
		input->line_number = 0;
		input_fail(input,
			   "lacks the heading that /proc/kticks starts with; capture it again");
	}
	kmod_stream_describe(stream, samples);
}
