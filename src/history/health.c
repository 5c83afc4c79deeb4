#include "history/health.h"

#include <stdlib.h>

#include "analysis/roles.h"
#include "base/parse.h"

/* In tenths of a percent of a CPU. A lighter process would be blamed for what it did not do. */
enum { NOTABLE_PROCESS = 250, LEAP_OF_LOAD = 300 };

void health_names_deinit(struct health_names *names)
{
	tally_deinit(&names->strings);
	tally_deinit(&names->flows);
}

struct health no_health(void)
{
	struct health health = { 0 };

	for (size_t i = 0; i < MEASURE_COUNT; i++)
		health.values[i] = NOT_MEASURED;
	return health;
}

static uint64_t per_second(uint64_t count, uint64_t duration_ms)
{
	return duration_ms ? scale(count, UINT64_C(1000) * PER_SECOND, duration_ms) : NOT_MEASURED;
}

static void measure_cpus(struct health *health, const struct grid *cpus)
{
	uint64_t *values = health->values;

	for (size_t row = 0; row < cpus->labels.count; row++) {
		struct cpu_load load = cpu_load_of(&cpus->rows[row]);

		if (load.known && (values[MEASURE_CPU_BUSY] == NOT_MEASURED ||
				   load.busy > values[MEASURE_CPU_BUSY])) {
			values[MEASURE_CPU_BUSY] = load.busy;
			values[MEASURE_CPU_USER] = load.user;
		}
	}
}

static void measure_flow(struct health *health, struct tally *flows, char direction,
			 const char *interface, uint64_t rate)
{
	char *key = format_string("%c%s", direction, interface);
	size_t flow = tally_find_string(flows, key);

	if (flow == NOT_FOUND && rate >= NOTABLE_TRAFFIC &&
	    FIRST_FLOW + flows->count < MEASURE_COUNT &&
	    !matches_any("lo ifb* " OTHER_ROW " " STACKED_ROW, interface))
		flow = tally_add_string(flows, key, 0);
	if (flow != NOT_FOUND)
		health->values[FIRST_FLOW + flow] = rate;
	free(key);
}

static void measure_packets(struct health *health, const struct findings *findings,
			    struct tally *flows)
{
	const struct grid *interfaces = findings->traffic.interfaces;
	const struct ledger *ledger = &findings->ledger;
	uint64_t duration_ms = findings->traffic.duration_ms;
	/* Unless a row of sums may hide it, a missing interface (a PPP link, say) passed nothing.
	 */
	bool may_hide_some =
		counters_row(findings->traffic.counters, COUNTER_INTERFACES, OTHER_ROW) +
			counters_row(findings->traffic.counters, COUNTER_INTERFACES, STACKED_ROW) >
		0;

	if (interfaces->labels.count == 0 || duration_ms == 0)
		return;
	health->values[MEASURE_PACKETS_IN] = per_second(ledger->in, duration_ms);
	health->values[MEASURE_PACKETS_OUT] = per_second(ledger->out, duration_ms);
	health->values[MEASURE_DROPS] = per_second(ledger->lost + ledger->unexplained, duration_ms);
	for (size_t flow = FIRST_FLOW; flow < MEASURE_COUNT && !may_hide_some; flow++)
		health->values[flow] = 0;
	for (size_t row = 0; row < interfaces->labels.count; row++) {
		const char *name = tally_string(&interfaces->labels, row);

		measure_flow(health, flows, 'r', name,
			     per_second(grid_value(interfaces, row, RX_PACKETS), duration_ms));
		measure_flow(health, flows, 't', name,
			     per_second(grid_value(interfaces, row, TX_PACKETS), duration_ms));
	}
}

static void add_alarm(struct health *health, struct tally *strings, const char *id,
		      const char *title)
{
	id = tally_intern(strings, id);
	for (size_t i = 0; i < MOST_ALARMS && !health_has_alarm(health, id); i++)
		if (!health->alarms[i].id)
			health->alarms[i] = (struct alarm){ id, tally_intern(strings, title) };
}

static void list_alarms(struct health *health, const struct findings *findings,
			struct tally *strings)
{
	const struct grid *recorded = &findings->traffic.counters->grids[COUNTER_ALARMS];

	for (size_t row = 0; row < recorded->labels.count; row++)
		if (recorded->rows[row].description)
			add_alarm(health, strings, tally_string(&recorded->labels, row),
				  recorded->rows[row].description);
	for (size_t i = 0; recorded->labels.count == 0 && i < findings->count; i++)
		if (findings->list[i].is_alarm)
			add_alarm(health, strings, findings->list[i].id,
				  findings->list[i].title.bytes);
}

struct health health_from(const struct findings *findings, const struct profile *profile,
			  struct health_names *names)
{
	const struct culprit *busiest = findings->culprits.count ? findings->culprits.list : NULL;
	struct health health = no_health();

	measure_cpus(&health, findings->traffic.cpu_times);
	measure_packets(&health, findings, &names->flows);
	if (profile->facts.source)
		health.values[MEASURE_BUSY_TICKS] =
			per_second(busy_ticks(profile), profile->facts.duration_ms);
	list_alarms(&health, findings, &names->strings);
	if (busiest &&
	    scale(culprit_ms(busiest), 1000, findings->traffic.duration_ms) >= NOTABLE_PROCESS)
		health.process = tally_intern(&names->strings, busiest->name);
	return health;
}

struct health health_of(const struct profile *profile, struct health_names *names)
{
	struct findings findings;
	struct health health;

	diagnose(&findings, profile);
	health = health_from(&findings, profile, names);
	findings_deinit(&findings);
	return health;
}

bool health_has_alarm(const struct health *health, const char *id)
{
	for (size_t i = 0; i < MOST_ALARMS; i++)
		if (id && health->alarms[i].id == id)
			return true;
	return false;
}

void record_alarms(struct profile *profile, const struct health *health)
{
	struct grid *recorded = &profile->counters.grids[COUNTER_ALARMS];

	grid_add_number(recorded, PRESENCE_ROW, 1, NULL);
	for (size_t i = 0; i < MOST_ALARMS && health->alarms[i].id; i++)
		grid_add_number(recorded, health->alarms[i].id, 1, health->alarms[i].title);
}

static bool values_are_alike(enum measure measure, uint64_t a, uint64_t b)
{
	uint64_t low = min_u64(a, b), high = max_u64(a, b);

	if (high == NOT_MEASURED)
		return true;
	if (measure == MEASURE_CPU_BUSY)
		return high - low < LEAP_OF_LOAD;
	return measure < FIRST_FLOW || high < NOTABLE_TRAFFIC || low > high / STOPPED_PART;
}

bool intervals_are_alike(const struct profile *a, const struct profile *b)
{
	struct health_names names = { 0 };
	struct health first = health_of(a, &names), second = health_of(b, &names);
	bool are_alike = first.alarms[0].id == second.alarms[0].id;

	/* Again, to measure in `a` any flow that only `b` had enough of to add to `names`. */
	first = health_of(a, &names);
	for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
		are_alike &=
			values_are_alike(measure, first.values[measure], second.values[measure]);
	for (size_t i = 0; i < MOST_ALARMS; i++)
		are_alike &= !second.alarms[i].id ||
			     health_has_alarm(&first, second.alarms[i].id) ||
			     is_sign_of_overload(second.alarms[i].id);
	health_names_deinit(&names);
	return are_alike;
}
