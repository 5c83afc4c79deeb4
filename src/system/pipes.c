#include "system/pipes.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "system/wifi.h"

/* A frame on a wire also has a preamble, a checksum and a gap. */
#define FRAMING_BYTES 24
/* Preambles, acknowledgements and waiting for a turn take at least a quarter of a radio's time. */
#define PAYLOAD_AIRTIME_PERCENT 75

const char *const pipe_kinds[PIPE_KINDS] = { "shaper", "policer", "link", "station" };

uint64_t queue_delay_ms(const struct qdisc *qdisc, uint64_t duration_ms)
{
	/* Receive offload makes packets of any size, but old snapshots have no bytes. */
	return qdisc->queued_bytes && qdisc->bytes
		       ? scale(qdisc->queued_bytes, duration_ms, qdisc->bytes)
		       : scale(qdisc->queued, duration_ms, max_u64(qdisc->packets, 1));
}

static uint64_t percent_used(const struct pipes *pipes, uint64_t bytes, uint64_t capacity_bits)
{
	return scale(scale(bytes, 8000, pipes->duration_ms), 100, capacity_bits);
}

/* Valid until the next is added. It takes the name over. */
static struct pipe *add_pipe(struct pipes *pipes, enum pipe_kind kind, const struct link *link,
			     char *name)
{
	pipes->list = grow(pipes->list, pipes->count, sizeof *pipes->list);
	pipes->list[pipes->count] = (struct pipe){ kind, link, .name = name };
	return &pipes->list[pipes->count++];
}

/* A class counts neither what the classes below it hold, nor what its AQM drops. The root does. */
static const struct qdisc *queue_behind(const struct link *link, const struct qdisc *qdisc)
{
	const struct qdisc *root = link->root;
	bool carries_all = root && qdisc->bytes >= root->bytes - root->bytes / 10;

	return qdisc->place == QDISC_CLASS && carries_all ? root : qdisc;
}

static void add_qdisc(struct pipes *pipes, const struct link *link, const struct qdisc *qdisc)
{
	bool polices = qdisc == link->ingress;
	char *name =
		qdisc->place == QDISC_CLASS
			? format_string("%s class %s on %s", qdisc->kind, qdisc->parent, link->name)
			: format_string("%s on %s", polices ? "a policer" : qdisc->kind,
					link->name);
	struct pipe *pipe = add_pipe(pipes, polices ? PIPE_POLICER : PIPE_SHAPER, link, name);
	uint64_t passed = less(qdisc->packets, qdisc->drops);

	pipe->is_sending = !polices;
	/* An ingress counts what it drops among what it got. */
	pipe->bytes = polices ? scale(qdisc->bytes, passed, qdisc->packets) : qdisc->bytes;
	pipe->capacity_bits = scale(qdisc->rate, 8, 1);
	pipe->percent = percent_used(pipes, pipe->bytes, pipe->capacity_bits);
	pipe->delay_ms = queue_delay_ms(queue_behind(link, qdisc), pipes->duration_ms);
	pipe->drops = queue_behind(link, qdisc)->drops;
}

static void add_link(struct pipes *pipes, const struct link *link)
{
	uint64_t in = link_count(link, RX_BYTES) + FRAMING_BYTES * link_count(link, RX_PACKETS);
	uint64_t out = link_count(link, TX_BYTES) + FRAMING_BYTES * link_count(link, TX_PACKETS);
	struct pipe *pipe =
		add_pipe(pipes, PIPE_LINK, link, format_string("the link of %s", link->name));

	pipe->is_sending = out >= in;
	pipe->bytes = link_count(link, pipe->is_sending ? TX_BYTES : RX_BYTES);
	pipe->capacity_bits = scale(link->mbits, 1000000, 1);
	pipe->percent = percent_used(pipes, max_u64(in, out), pipe->capacity_bits);
	pipe->drops = link_drops(link);
}

/* A rate is the last frame's only, so one that could not have carried the bytes is a stray. */
static uint64_t airtime_percent(const struct pipes *pipes, uint64_t microseconds, uint64_t bytes,
				uint64_t rate_bits)
{
	uint64_t percent = percent_used(pipes, bytes, rate_bits);

	if (microseconds > 0)
		return scale(microseconds / 10, 1, pipes->duration_ms);
	return percent > 100 ? 0 : scale(percent, 100, PAYLOAD_AIRTIME_PERCENT);
}

static void add_station(struct pipes *pipes, const struct link *link, const char *address,
			const struct grid_row *row)
{
	const char *words[STATION_WORDS];
	char *copy = grid_row_words(row, words, STATION_WORDS);
	uint64_t out = grid_row_value(row, STATION_SENT_BYTES);
	uint64_t in = grid_row_value(row, STATION_RECEIVED_BYTES);
	uint64_t out_bits = scale(decimal_or_zero(words[STATION_SENDING_RATE]), 100000, 1);
	uint64_t in_bits = scale(decimal_or_zero(words[STATION_RECEIVING_RATE]), 100000, 1);
	uint64_t percent =
		airtime_percent(pipes, grid_row_value(row, STATION_SENDING), out, out_bits) +
		airtime_percent(pipes, grid_row_value(row, STATION_RECEIVING), in, in_bits);
	struct pipe *pipe = add_pipe(pipes, PIPE_STATION, link,
				     format_string("station %s on %s", address, link->name));

	pipe->is_sending = out >= in;
	pipe->bytes = max_u64(out, in);
	pipe->capacity_bits = pipe->is_sending ? out_bits : in_bits;
	pipe->percent = min_u64(percent, 100);
	pipe->delay_ms =
		scale(decimal_or_zero(words[STATION_BACKLOG_BYTES]), pipes->duration_ms, out);
	pipe->drops = grid_row_value(row, STATION_DROPS);
	pipe->station = row;
	pipe->signal = decimal_or_zero(words[STATION_SIGNAL]);
	free(copy);
}

void find_pipes(struct pipes *pipes, const struct network *network, const struct counters *counters,
		uint64_t duration_ms)
{
	const struct grid *stations = &counters->grids[COUNTER_STATIONS];

	*pipes = (struct pipes){ .duration_ms = duration_ms };
	for (size_t i = 0; i < network->names.count; i++) {
		const struct link *link = &network->links[i];

		if (link->shaper)
			add_qdisc(pipes, link, link->shaper);
		if (link->ingress && link->ingress->rate)
			add_qdisc(pipes, link, link->ingress);
		if (link->is_hardware && link->mbits)
			add_link(pipes, link);
	}
	for (size_t row = 0; row < stations->labels.count; row++) {
		const char *label = tally_string(&stations->labels, row);
		const struct link *link = link_of_label(network, label);

		if (link && !ends_with(label, CHANNEL_ROW))
			add_station(pipes, link, strchr(label, '/') + 1, &stations->rows[row]);
	}
}

void pipes_deinit(struct pipes *pipes)
{
	for (size_t i = 0; i < pipes->count; i++)
		free(pipes->list[i].name);
	free(pipes->list);
}
