/* The findings about Wi-Fi. */
#include "base/parse.h"
#include "system/wifi.h"
#include "triage/measures.h"
#include "triage/speed.h"

/* Of a radio's time. */
enum { FULL_AIR_PERCENT = 70, CROWDED_PERCENT = 50 };
/* Of the frames. Sending a third of them again is usual. */
enum { MANY_RETRIES_PERCENT = 60, MANY_FAILURES_PERCENT = 5 };
/* Per second. A station that sleeps misses many of its few frames. */
enum { FEWEST_FRAMES = 50 };
/* A radio that is filled by a faster station is only being used. */
#define SLOW_STATION_BITS 24000000

/* Sets the one with the most, or NULL. */
static uint64_t airtime_of_stations(const struct pipes *pipes, const struct link *link,
				    const struct pipe **top)
{
	uint64_t percent = 0;

	*top = NULL;
	for (size_t i = 0; i < pipes->count; i++) {
		const struct pipe *pipe = &pipes->list[i];

		if (pipe->kind == PIPE_STATION && pipe->link == link) {
			percent += pipe->percent;
			*top = !*top || pipe->percent > (*top)->percent ? pipe : *top;
		}
	}
	return percent;
}

static void add_signal(struct text *evidence, const struct pipe *station)
{
	if (station->signal)
		text_printf(evidence, "; its signal is -%" PRIu64 " dBm", station->signal);
}

bool measure_airtime(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct pipe *top;
	uint64_t percent = equal(diagnosis->link->kind, "wlan")
				   ? airtime_of_stations(&traffic->pipes, diagnosis->link, &top)
				   : 0;

	if (percent < FULL_AIR_PERCENT)
		return false;
	finding->magnitude = share_of(percent, 100);
	finding->is_alarm = top->capacity_bits <= SLOW_STATION_BITS;
	finding->variant = finding->is_alarm ? "slow" : NULL;
	add_speed(&finding->title, traffic, top->link, top->is_sending, top->bytes);
	text_printf(&finding->title, " because %s has a rate of %s", top->name,
		    in_bits(top->capacity_bits).text);
	text_printf(&finding->evidence,
		    "it takes %" PRIu64 "%% of the airtime, and its queue holds %" PRIu64
		    " ms and drops %s packets/s",
		    top->percent, top->delay_ms, rate_of(diagnosis, top->drops).text);
	add_signal(&finding->evidence, top);
	return true;
}

static bool tell_retries(const struct diagnosis *diagnosis, struct finding *finding, uint64_t sent,
			 uint64_t retries, uint64_t failures)
{
	/* Some drivers count every retry as a failure too. */
	failures -= failures >= retries ? retries : 0;
	finding->magnitude =
		(unsigned)max_u64(share_of(retries, sent + retries), harm_of_loss(failures, sent));
	if (retries > 0)
		text_printf(&finding->evidence, "%" PRIu64 " retries for every 100 frames, and ",
			    scale(retries, 100, sent));
	text_printf(&finding->evidence, "%u%% of the frames are given up",
		    percent_of(failures, sent));
	return is_at_least_per_second(diagnosis, sent, FEWEST_FRAMES) &&
	       (percent_of(retries, sent) >= MANY_RETRIES_PERCENT ||
		percent_of(failures, sent) >= MANY_FAILURES_PERCENT);
}

bool measure_station_retries(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct pipe *pipe = diagnosis->pipe;

	if (!pipe->station ||
	    !tell_retries(diagnosis, finding, grid_row_value(pipe->station, STATION_SENT),
			  grid_row_value(pipe->station, STATION_RETRIES),
			  grid_row_value(pipe->station, STATION_FAILURES)))
		return false;
	text_printf(&finding->title, "Frames hardly get through to %s", pipe->name);
	add_signal(&finding->evidence, pipe);
	return true;
}

bool measure_radio_retries(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct counters *counters = diagnosis->traffic->counters;

	return !counter_was_seen(counters, COUNTER_STATIONS) &&
	       tell_retries(diagnosis, finding, link_count(diagnosis->link, TX_PACKETS), 0,
			    counters_row(counters, COUNTER_WIRELESS, diagnosis->link->name));
}

bool measure_channel(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct grid_row *channel = diagnosis->link->channel;
	const struct pipe *top;
	uint64_t time, busy, own;

	if (!channel ||
	    !is_at_least_per_second(diagnosis, link_packets(diagnosis->link), FEWEST_FRAMES))
		return false;
	time = grid_row_value(channel, CHANNEL_TIME);
	busy = percent_of(grid_row_value(channel, CHANNEL_BUSY), time);
	own = max_u64(airtime_of_stations(&diagnosis->traffic->pipes, diagnosis->link, &top),
		      percent_of(grid_row_value(channel, CHANNEL_SENDING), time));
	finding->magnitude = share_of(less(busy, own), 100);
	/* Others do no harm while our own frames need not wait. */
	if (!top || (top->drops == 0 && top->delay_ms == 0))
		make_fact(finding);
	text_printf(&finding->evidence,
		    "it is busy %" PRIu64 "%% of the time, and only %" PRIu64
		    "%% is for this network",
		    busy, own);
	return busy >= FULL_AIR_PERCENT && less(busy, own) >= CROWDED_PERCENT;
}
