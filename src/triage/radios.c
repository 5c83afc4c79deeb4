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

struct frames {
	uint64_t sent, retries, failures;
};

static struct frames frames_of(const struct pipe *station)
{
	struct frames frames = { grid_row_value(station->station, STATION_SENT),
				 grid_row_value(station->station, STATION_RETRIES),
				 grid_row_value(station->station, STATION_FAILURES) };

	/* Some drivers count every retry as a failure too. */
	frames.failures -= frames.failures >= frames.retries ? frames.retries : 0;
	return frames;
}

static bool hardly_get_through(const struct diagnosis *diagnosis, struct frames frames)
{
	return is_at_least_per_second(diagnosis, frames.sent, FEWEST_FRAMES) &&
	       (percent_of(frames.retries, frames.sent) >= MANY_RETRIES_PERCENT ||
		percent_of(frames.failures, frames.sent) >= MANY_FAILURES_PERCENT);
}

static void tell_retries(struct finding *finding, struct frames frames)
{
	finding->magnitude =
		(unsigned)max_u64(share_of(frames.retries, frames.sent + frames.retries),
				  harm_of_loss(frames.failures, frames.sent));
	if (frames.retries > 0)
		text_printf(&finding->evidence, "%" PRIu64 " retries for every 100 frames, and ",
			    scale(frames.retries, 100, frames.sent));
	text_printf(&finding->evidence, "%u%% of the frames are given up",
		    percent_of(frames.failures, frames.sent));
}

/* The subject is the radio, so only the finding about its worst station is shown. */
static void add_fellow_stations(const struct diagnosis *diagnosis, struct text *evidence)
{
	const struct pipes *pipes = &diagnosis->traffic->pipes;
	const struct pipe *first = NULL;
	size_t count = 0;

	for (const struct pipe *pipe = pipes->list; pipe < pipes->list + pipes->count; pipe++)
		if (pipe != diagnosis->pipe && pipe->station &&
		    pipe->link == diagnosis->pipe->link &&
		    hardly_get_through(diagnosis, frames_of(pipe)) && count++ == 0)
			first = pipe;
	if (first)
		text_printf(evidence, ". The same goes for %s", first->name);
	if (count > 1)
		text_printf(evidence, ", and %zu more", count - 1);
}

bool measure_station_retries(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct pipe *pipe = diagnosis->pipe;

	if (!pipe->station || !hardly_get_through(diagnosis, frames_of(pipe)))
		return false;
	text_printf(&finding->title, "Frames hardly get through to %s", pipe->name);
	tell_retries(finding, frames_of(pipe));
	add_signal(&finding->evidence, pipe);
	add_fellow_stations(diagnosis, &finding->evidence);
	return true;
}

bool measure_radio_retries(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct counters *counters = diagnosis->traffic->counters;
	struct frames frames = { link_count(diagnosis->link, TX_PACKETS), 0,
				 counters_row(counters, COUNTER_WIRELESS, diagnosis->link->name) };

	if (counter_was_seen(counters, COUNTER_STATIONS) || !hardly_get_through(diagnosis, frames))
		return false;
	tell_retries(finding, frames);
	return true;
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
