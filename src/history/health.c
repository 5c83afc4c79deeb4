#include "history/health.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parse.h"

/* In tenths of a percent of a CPU. A lighter process would be blamed for what it did not do. */
#define NOTABLE_PROCESS 250

void health_names_deinit(struct health_names *names)
{
	tally_deinit(&names->strings);
	tally_deinit(&names->lists);
	tally_deinit(&names->flows);
}

struct health no_health(void)
{
	static const struct alarm none;
	struct health health = { .alarms = &none,
				 .stall_ms = NOT_MEASURED,
				 .other_flows = NOT_MEASURED };

	for (size_t i = 0; i < FIRST_FLOW; i++)
		health.values[i] = NOT_MEASURED;
	return health;
}

static uint64_t per_second(uint64_t count, uint64_t duration_ms)
{
	return duration_ms ? scale(count, UINT64_C(1000) * RATE_SCALE, duration_ms) : NOT_MEASURED;
}

uint64_t health_value(const struct health *health, size_t measure)
{
	if (measure < FIRST_FLOW)
		return health->values[measure];
	return measure - FIRST_FLOW < health->flow_count ? health->flows[measure - FIRST_FLOW]
							 : health->other_flows;
}

/* A flow gets its number when it is first notable. */
static void measure_flows(struct health *health, const struct traffic *traffic,
			  struct health_names *names)
{
	const struct grid *interfaces = traffic->interfaces;
	uint64_t *rates =
		allocate(names->flows.count + 2 * interfaces->labels.count, sizeof *rates);
	size_t number;

	/* Unless a row of sums may hide it, a missing link (PPP's, say) passed nothing. */
	if (!counters_row(traffic->counters, COUNTER_INTERFACES, OTHER_ROW) &&
	    !counters_row(traffic->counters, COUNTER_INTERFACES, STACKED_ROW))
		health->other_flows = 0;
	for (size_t flow = 0; flow < names->flows.count; flow++)
		rates[flow] = health->other_flows;
	for (size_t i = 0; i < 2 * interfaces->labels.count; i++) {
		const char *name = tally_string(&interfaces->labels, i / 2);
		uint64_t rate =
			per_second(grid_value(interfaces, i / 2, i % 2 ? TX_PACKETS : RX_PACKETS),
				   traffic->duration_ms);
		char *key = format_string("%c%s", i % 2 ? 't' : 'r', name);

		number = rate >= NOTABLE_TRAFFIC && is_way_in_or_out(name)
				 ? tally_add_string(&names->flows, key, 0)
				 : tally_find_string(&names->flows, key);
		if (number != NOT_FOUND)
			rates[number] = rate;
		free(key);
	}
	health->flow_count = names->flows.count;
	number = tally_add(&names->lists, rates, health->flow_count * sizeof *rates, 0);
	health->flows = names->lists.entries[number].key;
	free(rates);
}

static void measure_packets(struct health *health, const struct findings *findings,
			    struct health_names *names)
{
	const struct ledger *ledger = &findings->ledger;
	uint64_t duration_ms = findings->traffic.duration_ms;

	if (findings->traffic.interfaces->labels.count == 0 || duration_ms == 0)
		return;
	health->values[MEASURE_PACKETS_IN] = per_second(ledger->in, duration_ms);
	health->values[MEASURE_PACKETS_OUT] = per_second(ledger->out, duration_ms);
	health->values[MEASURE_DROPS] = per_second(ledger->lost + ledger->unexplained, duration_ms);
	measure_flows(health, &findings->traffic, names);
}

struct alarm alarm_of(const struct finding *finding)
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
	struct cpu_load load = busiest_cpu_load(findings->traffic.cpu_times);
	struct health health = no_health();

	health.values[MEASURE_CPU_BUSY] = load.known ? load.busy : NOT_MEASURED;
	health.values[MEASURE_CPU_USER] = load.known ? load.user : NOT_MEASURED;
	measure_packets(&health, findings, names);
	health.stall_ms = findings->traffic.stall_ms;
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

bool alarm_is_vague(const struct alarm *alarm)
{
	return equal(alarm->class, class_names[CLASS_SYMPTOM]) || is_sign_of_overload(alarm->id);
}
