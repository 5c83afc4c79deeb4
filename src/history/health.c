#include "history/health.h"

#include <stdlib.h>

#include "analysis/roles.h"
#include "base/parse.h"

/* In tenths of a percent of a CPU. A lighter process would be blamed for what it did not do. */
enum { NOTABLE_PROCESS = 250, LEAP_OF_LOAD = 300 };

void health_names_deinit(struct health_names *names)
{
	tally_deinit(&names->strings);
	tally_deinit(&names->lists);
	tally_deinit(&names->flows);
}

struct health no_health(void)
{
	static const struct alarm none;
	struct health health = { .alarms = &none };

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

static struct alarm alarm_of(const struct finding *finding)
{
	return (struct alarm){ finding->id, finding->title.bytes, finding->subject,
			       class_names[finding->class], finding->magnitude };
}

/* kticks 0.2.0 stored no subject, but what it packed still gives the same finding as a rule. */
static struct alarm completed(struct alarm stored, const struct findings *findings)
{
	for (size_t i = 0; !stored.class[0] && i < findings->count; i++)
		if (equal(findings->list[i].id, stored.id) && findings->list[i].is_alarm)
			return alarm_of(&findings->list[i]);
	return stored;
}

static const struct alarm *list_alarms(const struct alarms *stored, const struct findings *findings,
				       struct health_names *names)
{
	struct alarm list[MOST_ALARMS + 1] = { { 0 } };
	size_t count = 0, number;

	for (size_t i = 0; stored->is_judged && i < stored->count; i++)
		list[count++] = completed(stored->list[i], findings);
	for (size_t i = 0; !stored->is_judged && i < findings->count && count < MOST_ALARMS; i++)
		if (findings->list[i].is_alarm)
			list[count++] = alarm_of(&findings->list[i]);
	for (struct alarm *alarm = list; alarm->id; alarm++) {
		alarm->id = tally_intern(&names->strings, alarm->id);
		alarm->title = tally_intern(&names->strings, alarm->title);
		alarm->subject = tally_intern(&names->strings, alarm->subject);
		alarm->class = tally_intern(&names->strings, alarm->class);
	}
	number = tally_add(&names->lists, list, (count + 1) * sizeof *list, 0);
	return names->lists.entries[number].key;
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
	health.alarms = list_alarms(&profile->alarms, findings, names);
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

const struct alarm *health_find_alarm(const struct health *health, const struct alarm *alarm)
{
	for (const struct alarm *own = health->alarms; alarm && own->id; own++)
		if (own->id == alarm->id && own->subject == alarm->subject)
			return own;
	return NULL;
}

bool alarm_is_far_worse(const struct alarm *alarm, const struct alarm *other)
{
	return !alarm_is_vague(alarm) && other->class[0] &&
	       alarm->magnitude / 3 > other->magnitude + WHOLE / 30;
}

bool alarm_is_vague(const struct alarm *alarm)
{
	return equal(alarm->class, class_names[CLASS_SYMPTOM]) || is_sign_of_overload(alarm->id);
}

void record_alarms(struct profile *profile, const struct health *health)
{
	alarms_deinit(&profile->alarms);
	profile->alarms.is_judged = true;
	for (const struct alarm *alarm = health->alarms; alarm->id; alarm++)
		alarms_add(&profile->alarms, *alarm);
}

/* Whether each of the first's alarms is the second's too, and not far worse. */
static bool adds_no_alarm(const struct health *first, const struct health *second)
{
	for (const struct alarm *alarm = first->alarms; alarm->id; alarm++) {
		const struct alarm *other = health_find_alarm(second, alarm);

		if (other ? alarm_is_far_worse(alarm, other) : !alarm_is_vague(alarm))
			return false;
	}
	return true;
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
	are_alike &= adds_no_alarm(&first, &second) && adds_no_alarm(&second, &first);
	health_names_deinit(&names);
	return are_alike;
}
