#include "pages/throughput.h"

#include <stdio.h>
#include <stdlib.h>

#include "analysis/roles.h"
#include "pages/heading.h"

struct side measure_side(const struct profile *profile)
{
	const struct grid *cpus = &profile->counters.grids[COUNTER_CPU_TIMES];
	struct health_names names = { 0 };
	struct side side = { .busy_ticks = busy_ticks(profile) };
	struct findings findings;
	uint64_t kernel_ms = 0;

	diagnose(&findings, profile);
	side.health = health_from(&findings, profile, &names);
	side.packets = findings.ledger.in;
	side.paging_ticks = findings.paging_ticks;
	side.duration_ms = findings.traffic.duration_ms;
	side.bytes = findings.traffic.bytes;
	side.limit = findings.list[0].id;
	snprintf(side.subject.text, sizeof side.subject.text, "%s", findings.list[0].subject);
	side.delay.applies = counter_was_seen(&profile->counters, COUNTER_QDISCS);
	for (size_t i = 0; i < findings.traffic.network.qdisc_count; i++)
		side.delay.amount = max_u64(
			side.delay.amount,
			queue_delay_ms(&findings.traffic.network.qdiscs[i], side.duration_ms));
	for (size_t row = 0; row < cpus->labels.count; row++) {
		kernel_ms += cpu_kernel_ms(&cpus->rows[row]);
		side.cpu_ms += scale(cpu_total_ms(&cpus->rows[row]),
				     cpu_load_of(&cpus->rows[row]).busy, 1000);
	}
	/* A copy of the histogram does not tell its rate. */
	if (profile->facts.kernel.mode <= MODE_TIMER)
		side.kernel_ns = profile->facts.period_ns
					 ? scale(side.busy_ticks, profile->facts.period_ns, 1)
					 : scale(kernel_ms, 1000000, 1);
	findings_deinit(&findings);
	health_names_deinit(&names);
	return side;
}

bool has_costs(const struct side *sides)
{
	return sides[0].packets && sides[0].kernel_ns && sides[1].packets && sides[1].kernel_ns;
}

struct value cost_of(const struct side *side, uint64_t ticks)
{
	return number_if(side->packets && side->kernel_ns,
			 scale(scale(ticks, side->kernel_ns, side->busy_ticks), 1, side->packets));
}

static void add_figure(struct document *document, const char *name, enum unit unit,
		       const struct value *values, const char *words)
{
	struct text shown[2] = { 0 };

	for (size_t side = 0; side < 2; side++) {
		char *key = format_string("%s_%c", name, side ? 'b' : 'a');

		table_add_fact(&document->facts, key, unit, values[side]);
		add_value(&shown[side], &values[side], unit, true);
		free(key);
	}
	if (values[0].applies && values[1].applies &&
	    (values[0].amount || values[1].amount || values[0].text))
		tally_printf(&document->heading, "%s: %s in A, %s in B", words, shown[0].bytes,
			     shown[1].bytes);
	text_deinit(&shown[0]);
	text_deinit(&shown[1]);
}

/* What a cure was meant to change. */
static void add_outcome(struct document *document, const struct side *sides)
{
	struct value speeds[2], limits[2];
	char *words[2];

	for (size_t side = 0; side < 2; side++) {
		speeds[side] = rate_value(8 * sides[side].bytes,
					  sides[side].packets ? sides[side].duration_ms : 0);
		words[side] = format_string("%s (%s)", sides[side].limit, sides[side].subject.text);
		limits[side] = text_value(sides[side].packets ? words[side] : NULL);
	}
	add_figure(document, "bits", UNIT_PER_SECOND, speeds, "speed, in bit/s");
	add_figure(document, "delay_ms", UNIT_COUNT,
		   (struct value[]){ sides[0].delay, sides[1].delay }, "delay in queues, in ms");
	add_figure(document, "limit", UNIT_TEXT, limits, "first finding");
	free(words[0]);
	free(words[1]);
}

/* Shares alone do not show that the work done, or the time that it took, has changed. */
void add_throughput(struct document *document, const struct side *sides)
{
	static const struct {
		const char *name, *words;
		enum measure measure;
	} figures[] = { { "packets_in", "packets/s in", MEASURE_PACKETS_IN },
			{ "packets_out", "packets/s out", MEASURE_PACKETS_OUT },
			{ "drops", "packets/s lost", MEASURE_DROPS },
			{ "cpu_busy", "the busiest CPU, in percent", MEASURE_CPU_BUSY } };
	struct value values[2];

	add_outcome(document, sides);
	for (size_t i = 0; i < COUNT_OF(figures); i++) {
		for (size_t side = 0; side < 2; side++)
			values[side] = measured_value(&sides[side].health, figures[i].measure);
		add_figure(document, figures[i].name,
			   figures[i].measure == MEASURE_CPU_BUSY ? UNIT_LOAD : UNIT_PER_SECOND,
			   values, figures[i].words);
	}
	for (size_t side = 0; side < 2; side++) {
		values[side] = share_value(sides[side].cpu_ms, sides[side].duration_ms);
		values[side].applies = sides[side].health.values[MEASURE_CPU_BUSY] != NOT_MEASURED;
	}
	add_figure(document, "cpu_time", UNIT_LOAD, values, "CPU time, in percent of one CPU");
	for (size_t side = 0; side < 2; side++)
		values[side] =
			cost_of(&sides[side], sides[side].busy_ticks - sides[side].paging_ticks);
	add_figure(document, "ns_per_packet", UNIT_NANOSECONDS, values,
		   "kernel time per packet, in ns");
}
