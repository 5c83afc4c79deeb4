#include "logger/likeness.h"

#include "base/parse.h"
#include "system/cpu_load.h"

/* Lesser symptoms come and go with their cause. */
static bool adds_alarm(const struct alarms *own, const struct alarms *others)
{
	for (size_t i = 0; i < own->count; i++) {
		const struct alarm *other = alarms_find(others, &own->list[i]);

		if ((i == 0 || !equal(own->list[i].class, "symptom")) &&
		    (!other || alarm_is_far_worse(&own->list[i], other)))
			return true;
	}
	return false;
}

static uint64_t packet_rate(const struct profile *interval, const char *name, size_t column)
{
	const struct grid *interfaces = &interval->counters.grids[COUNTER_INTERFACES];
	size_t row = tally_find_string(&interfaces->labels, name);

	return row == NOT_FOUND ? 0
				: scale(grid_value(interfaces, row, column), 1000,
					interval->counters.duration_ms);
}

static bool adds_traffic(const struct profile *own, const struct profile *other)
{
	const struct tally *names = &own->counters.grids[COUNTER_INTERFACES].labels;

	for (size_t row = 0; row < names->count; row++) {
		for (size_t column = RX_PACKETS; column <= TX_PACKETS;
		     column += TX_PACKETS - RX_PACKETS) {
			const char *name = tally_string(names, row);
			uint64_t rate = packet_rate(own, name, column);

			if (rate >= NOTABLE_PACKETS && is_flow(name) &&
			    packet_rate(other, name, column) <= rate / STOPPED_PART)
				return true;
		}
	}
	return false;
}

static unsigned busiest_load(const struct profile *interval)
{
	return busiest_cpu_load(&interval->counters.grids[COUNTER_CPU_TIMES]).busy;
}

static bool adds_nothing(const struct profile *own, const struct profile *other)
{
	return !adds_alarm(&own->alarms, &other->alarms) && !adds_traffic(own, other) &&
	       busiest_load(own) < busiest_load(other) + LEAP_OF_LOAD;
}

bool intervals_are_alike(const struct profile *a, const struct profile *b)
{
	return adds_nothing(a, b) && adds_nothing(b, a);
}
