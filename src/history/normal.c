#include "history/normal.h"

#include "base/memory.h"

/* With fewer intervals, nothing is normal. */
#define FEWEST_SAMPLED 3
/* A departure must be this many times the usual spread, so that a bursty log is not all marks. */
#define SPREADS 6

static const struct {
	uint64_t least; /* departure that counts, in the measure's own unit */
	bool is_rate;   /* so that it must also double, or halve */
	const char *words;
} kinds[FIRST_FLOW] = {
	[MEASURE_CPU_BUSY] = { 200, false, "the busiest CPU is %s%% busy (normally %s%%)" },
	[MEASURE_CPU_USER] = { 200, false, NULL },
	[MEASURE_PACKETS_IN] = { NOTABLE_TRAFFIC, true, "%s packets/s come in (normally %s)" },
	[MEASURE_PACKETS_OUT] = { NOTABLE_TRAFFIC, true, "%s packets/s go out (normally %s)" },
	[MEASURE_DROPS] = { NOTABLE_TRAFFIC, true, "%s packets/s are lost (normally %s)" },
	[MEASURE_BUSY_TICKS] = { UINT64_C(10) * RATE_SCALE, true, NULL },
};

static int compare_values(const void *left, const void *right)
{
	return compare_u64(*(const uint64_t *)left, *(const uint64_t *)right);
}

struct stretch {
	size_t first, end;
};

/* The longest silence of a flow that otherwise never rests. One that comes and goes has none. */
static struct stretch find_outage(const struct normal *normal, size_t flow)
{
	struct stretch longest = { 0 }, latest = { 0 };
	size_t passing = 0, rest;

	for (size_t i = 0; i < normal->count; i++) {
		uint64_t rate = health_value(&normal->sample[i], flow);

		if (rate != NOT_MEASURED && rate >= NOTABLE_TRAFFIC) {
			latest.first = i + 1;
			passing++;
		}
		latest.end = i + 1;
		if (latest.first > 0 && latest.end - latest.first > longest.end - longest.first)
			longest = latest;
	}
	rest = normal->count - (longest.end - longest.first);
	return passing >= rest - rest / 10 ? longest : (struct stretch){ 0 };
}

static uint64_t median_distance(const struct normal *normal, size_t measure, uint64_t from,
				struct stretch left_out)
{
	uint64_t distances[NORMAL_SAMPLE];
	size_t count = 0;

	for (size_t i = 0; i < normal->count; i++)
		if (health_value(&normal->sample[i], measure) != NOT_MEASURED &&
		    (i < left_out.first || i >= left_out.end))
			distances[count++] =
				distance_between(health_value(&normal->sample[i], measure), from);
	sort(distances, count, sizeof *distances, compare_values);
	return count < FEWEST_SAMPLED ? NOT_MEASURED : distances[(count - 1) / 2];
}

void normal_settle(struct normal *normal)
{
	normal->measure_count = FIRST_FLOW;
	for (size_t i = 0; i < normal->count; i++)
		normal->measure_count = (size_t)max_u64(normal->measure_count,
							FIRST_FLOW + normal->sample[i].flow_count);
	normal->usual = allocate(normal->measure_count, sizeof *normal->usual);
	for (size_t measure = 0; measure < normal->measure_count; measure++) {
		/* An outage is not the normal, however much of the log it fills. */
		struct stretch outage =
			measure < FIRST_FLOW ? (struct stretch){ 0 } : find_outage(normal, measure);

		normal->usual[measure].middle = median_distance(normal, measure, 0, outage);
		normal->usual[measure].spread =
			median_distance(normal, measure, normal->usual[measure].middle, outage);
	}
}

static bool is_comparable(const struct normal *normal, const struct health *health, size_t measure)
{
	return normal->count > 0 && normal->usual[measure].middle != NOT_MEASURED &&
	       health_value(health, measure) != NOT_MEASURED;
}

int normal_departure(const struct normal *normal, const struct health *health, enum measure measure)
{
	uint64_t value = health->values[measure], middle = normal->usual[measure].middle;
	uint64_t distance = distance_between(value, middle);

	if (!is_comparable(normal, health, measure) || distance < kinds[measure].least ||
	    distance < scale(normal->usual[measure].spread, SPREADS, 1) ||
	    (kinds[measure].is_rate && distance < min_u64(value, middle)))
		return 0;
	return compare_u64(value, middle);
}

bool is_standing_alarm(const struct normal *normal, const struct alarm *alarm)
{
	size_t count = 0;

	for (size_t i = 0; i < normal->count; i++) {
		const struct alarm *usual = health_find_alarm(&normal->sample[i], alarm);

		count += usual && (alarm_is_vague(alarm) || !alarm_is_far_worse(alarm, usual));
	}
	return count >= FEWEST_SAMPLED && count > normal->count / 2;
}

const struct alarm *new_alarm(const struct normal *normal, const struct health *health)
{
	for (const struct alarm *alarm = health->alarms; alarm->id; alarm++)
		if (!is_standing_alarm(normal, alarm))
			return alarm;
	return NULL;
}

bool has_fallen(const struct normal *normal, const struct health *health, size_t flow)
{
	return is_comparable(normal, health, flow) &&
	       normal->usual[flow].middle >= NOTABLE_TRAFFIC &&
	       health_value(health, flow) < normal->usual[flow].middle / STOPPED_PART;
}

bool is_unusual(const struct normal *normal, const struct health *health)
{
	for (enum measure measure = 0; measure < FIRST_FLOW; measure++)
		if (normal_departure(normal, health, measure))
			return true;
	for (size_t flow = FIRST_FLOW; flow < normal->measure_count; flow++)
		if (has_fallen(normal, health, flow))
			return true;
	return new_alarm(normal, health);
}

static struct short_text in_words(enum measure measure, uint64_t value)
{
	return short_number(scale(value, 1, kinds[measure].is_rate ? RATE_SCALE : 10));
}

void describe_against_normal(struct text *out, const struct normal *normal,
			     const struct health *health, bool tells_all)
{
	for (enum measure measure = 0; measure < FIRST_FLOW; measure++) {
		if (!kinds[measure].words || !is_comparable(normal, health, measure) ||
		    (!tells_all && !normal_departure(normal, health, measure)))
			continue;
		text_add(out, out->length ? "; " : "");
		text_printf(out, kinds[measure].words,
			    in_words(measure, health->values[measure]).text,
			    in_words(measure, normal->usual[measure].middle).text);
	}
}
