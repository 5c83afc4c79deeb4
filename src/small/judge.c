/*
 * In the place of logger/judge.c. Without triage, an interval gets only signs of trouble. They are
 * never stored, but keep it from being added up with calm ones, so that it can be judged later.
 */
#include "logger/judge.h"
#include "base/parse.h"
#include "system/cpu_load.h"
#include "system/qdiscs.h"
#include "system/stalls.h"
#include "system/tasks.h"

#define LOSS_STATISTICS \
	"*Err* *Drop* *drop *iscards *NoRoutes *Fails *NoPorts *Filter Xfrm* table_fulls"

enum { FULL_PERCENT = 95, LOSSES_PER_SECOND = 5 };

static void add_sign(struct profile *interval, const char *what, const char *where, uint64_t size)
{
	alarms_add(&interval->alarms, (struct alarm){ what, "", where, "", size });
}

static void find_counted_signs(struct profile *interval)
{
	static const struct {
		uint8_t first, last, column; /* of the counters, and in their rows */
		uint16_t per_second;
	} signs[] = {
		{ COUNTER_INTERRUPTS, COUNTER_INTERRUPTS, 0, 20000 },
		{ COUNTER_INTERFACES, COUNTER_INTERFACES, RX_ERRORS, LOSSES_PER_SECOND },
		{ COUNTER_INTERFACES, COUNTER_INTERFACES, RX_DROPS, LOSSES_PER_SECOND },
		{ COUNTER_INTERFACES, COUNTER_INTERFACES, TX_ERRORS, LOSSES_PER_SECOND },
		{ COUNTER_INTERFACES, COUNTER_INTERFACES, TX_DROPS, LOSSES_PER_SECOND },
		{ COUNTER_SOFTNET, COUNTER_SOFTNET, SOFTNET_DROPPED, 1 },
		{ COUNTER_SNMP, COUNTER_IP_CONNTRACK, 0, LOSSES_PER_SECOND },
		{ COUNTER_QDISCS, COUNTER_QDISCS, QDISC_DROPS, LOSSES_PER_SECOND },
		{ COUNTER_LINKS, COUNTER_LINKS, 0, 0 },
		{ COUNTER_TASKS, COUNTER_TASKS, TASK_USER, LOADED / USER_HZ_MS },
		{ COUNTER_DROP_SITES, COUNTER_DROP_SITES, 0, 5 * LOSSES_PER_SECOND },
	};

	for (size_t i = 0; i < COUNT_OF(signs); i++) {
		for (enum counter_id id = signs[i].first; id <= signs[i].last; id++) {
			const struct grid *grid = &interval->counters.grids[id];

			for (size_t row = 0; row < grid->labels.count; row++) {
				const char *label = tally_string(&grid->labels, row);
				uint64_t count = id == COUNTER_INTERRUPTS
							 ? grid_row_sum(grid, row)
							 : grid_value(grid, row, signs[i].column);
				uint64_t rate = scale(count, 1000, interval->facts.duration_ms);

				if (count > 0 && rate >= signs[i].per_second &&
				    (signs[i].first != COUNTER_SNMP ||
				     matches_any(LOSS_STATISTICS, label)))
					add_sign(interval, counter_name(id), label, rate);
			}
		}
	}
}

bool judge_interval(struct judge *judge, struct profile *interval)
{
	const struct counters *counters = &interval->counters;
	const struct grid *cpus = &counters->grids[COUNTER_CPU_TIMES];
	const struct grid *interfaces = &counters->grids[COUNTER_INTERFACES];
	uint64_t passed = grid_column_sum(interfaces, TX_PACKETS) +
			  counters_row(counters, COUNTER_SNMP, "IpInDelivers");

	(void)judge;
	if (interval->alarms.is_judged)
		return false;
	for (size_t row = 0; row < cpus->labels.count; row++) {
		unsigned busy = cpu_load_of(&cpus->rows[row]).busy;

		if (busy >= LOADED)
			add_sign(interval, busy >= SATURATED ? "full" : "loaded",
				 tally_string(&cpus->labels, row), 0);
	}
	if (percent_of(counters_number(counters, COUNTER_CONNTRACK_COUNT),
		       counters_number(counters, COUNTER_CONNTRACK_MAX)) >= FULL_PERCENT)
		add_sign(interval, "full", "conntrack", 0);
	if (grid_column_sum(interfaces, RX_PACKETS) >
	    passed + passed / 10 + scale(interval->facts.duration_ms, LOSSES_PER_SECOND, 200))
		add_sign(interval, "vanishing", "", 0);
	if (grid_column_sum(&counters->grids[COUNTER_STALLS], STALL_MS) > 0)
		add_sign(interval, "stall", "", 0);
	find_counted_signs(interval);
	return false;
}
