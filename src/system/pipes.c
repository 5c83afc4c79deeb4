#include "system/pipes.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "system/counter_files.h"
#include "system/wifi.h"

/* A frame on a wire also has a preamble, a checksum and a gap. */
#define FRAMING_BYTES 24
/* Preambles, acknowledgements and waiting for a turn take at least a quarter of a radio's time. */
#define PAYLOAD_AIRTIME_PERCENT 75

const char *const pipe_kinds[PIPE_KINDS] = { "shaper", "policer", "link", "station" };

struct finder {
	struct pipes *pipes;
	uint64_t duration_ms;
};

uint64_t queue_delay_ms(const struct qdisc *qdisc, uint64_t duration_ms)
{
	/* Receive offload makes packets of any size, but old snapshots have no bytes. */
	return qdisc->queued_bytes && qdisc->bytes
		       ? scale(qdisc->queued_bytes, duration_ms, qdisc->bytes)
		       : scale(qdisc->queued, duration_ms, max_u64(qdisc->packets, 1));
}

static uint64_t percent_used(const struct finder *finder, uint64_t bytes, uint64_t capacity_bits)
{
	return scale(scale(bytes, 8000, finder->duration_ms), 100, capacity_bits);
}

static void add_pipe(const struct finder *finder, struct pipe pipe)
{
	struct pipes *pipes = finder->pipes;

	pipes->list = grow(pipes->list, pipes->count, sizeof pipe);
	pipes->list[pipes->count++] = pipe;
}

static void add_qdisc(const struct finder *finder, const struct link *link,
		      const struct qdisc *qdisc)
{
	bool polices = qdisc == link->ingress;
	struct pipe pipe = { polices ? PIPE_POLICER : PIPE_SHAPER,
			     link,
			     .is_sending = !polices,
			     .bytes = qdisc->bytes,
			     .capacity_bits = scale(qdisc->rate, 8, 1),
			     .delay_ms = queue_delay_ms(qdisc, finder->duration_ms),
			     .drops = qdisc->drops };

	/* An ingress counts what it drops among what it got. */
	if (polices)
		pipe.bytes =
			scale(qdisc->bytes, less(qdisc->packets, qdisc->drops), qdisc->packets);
	pipe.percent = percent_used(finder, pipe.bytes, pipe.capacity_bits);
	pipe.name =
		qdisc->place == QDISC_CLASS
			? format_string("%s class %s on %s", qdisc->kind, qdisc->parent, link->name)
			: format_string("%s on %s", polices ? "a policer" : qdisc->kind,
					link->name);
	add_pipe(finder, pipe);
}

static void add_link(const struct finder *finder, const struct link *link)
{
	uint64_t in = link_count(link, RX_BYTES) + FRAMING_BYTES * link_count(link, RX_PACKETS);
	uint64_t out = link_count(link, TX_BYTES) + FRAMING_BYTES * link_count(link, TX_PACKETS);
	uint64_t bits = scale(link->mbits, 1000000, 1);

	add_pipe(finder,
		 (struct pipe){ PIPE_LINK, link, format_string("the link of %s", link->name),
				out >= in, link_count(link, out >= in ? TX_BYTES : RX_BYTES), bits,
				.percent = percent_used(finder, max_u64(in, out), bits),
				.drops = link_drops(link) });
}

/* A rate is that of the last frame only, so one that could not have carried the bytes is a stray.
 */
static uint64_t airtime_percent(const struct finder *finder, uint64_t microseconds, uint64_t bytes,
				uint64_t rate_bits)
{
	uint64_t percent = percent_used(finder, bytes, rate_bits);

	if (microseconds > 0)
		return scale(microseconds / 10, 1, finder->duration_ms);
	return percent > 100 ? 0 : scale(percent, 100, PAYLOAD_AIRTIME_PERCENT);
}

static void add_station(const struct finder *finder, const struct link *link, const char *address,
			const struct grid_row *row)
{
	const char *words[STATION_WORDS];
	char *copy = grid_row_words(row, words, STATION_WORDS);
	uint64_t sent = grid_row_value(row, STATION_SENT_BYTES),
		 received = grid_row_value(row, STATION_RECEIVED_BYTES);
	uint64_t sending_bits = scale(decimal_or_zero(words[STATION_SENDING_RATE]), 100000, 1),
		 receiving_bits = scale(decimal_or_zero(words[STATION_RECEIVING_RATE]), 100000, 1);
	uint64_t percent =
		airtime_percent(finder, grid_row_value(row, STATION_SENDING), sent, sending_bits) +
		airtime_percent(finder, grid_row_value(row, STATION_RECEIVING), received,
				receiving_bits);

	add_pipe(finder, (struct pipe){ PIPE_STATION, link,
					format_string("station %s on %s", address, link->name),
					sent >= received, max_u64(sent, received),
					sent >= received ? sending_bits : receiving_bits,
					min_u64(percent, 100),
					scale(decimal_or_zero(words[STATION_BACKLOG_BYTES]),
					      finder->duration_ms, sent),
					grid_row_value(row, STATION_DROPS), row,
					decimal_or_zero(words[STATION_SIGNAL]) });
	free(copy);
}

void find_pipes(struct pipes *pipes, const struct network *network, const struct counters *counters,
		uint64_t duration_ms)
{
	const struct grid *stations = &counters->grids[COUNTER_STATIONS];
	const struct finder finder = { pipes, duration_ms };

	*pipes = (struct pipes){ 0 };
	for (size_t i = 0; i < network->names.count; i++) {
		const struct link *link = &network->links[i];

		if (link->shaper)
			add_qdisc(&finder, link, link->shaper);
		if (link->ingress && link->ingress->rate)
			add_qdisc(&finder, link, link->ingress);
		if (link->is_hardware && link->mbits)
			add_link(&finder, link);
	}
	for (size_t row = 0; row < stations->labels.count; row++) {
		const char *label = tally_string(&stations->labels, row);
		const struct link *link = link_of_label(network, label);

		if (link && !ends_with(label, CHANNEL_ROW))
			add_station(&finder, link, strchr(label, '/') + 1, &stations->rows[row]);
	}
}

void pipes_deinit(struct pipes *pipes)
{
	for (size_t i = 0; i < pipes->count; i++)
		free(pipes->list[i].name);
	free(pipes->list);
}
