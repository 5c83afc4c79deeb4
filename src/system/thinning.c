#include "system/thinning.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parse.h"
#include "system/qdiscs.h"
#include "system/stacking.h"
#include "system/stalls.h"
#include "system/tasks.h"

/* Those that the ledger and the tests of triage read. */
#define ESSENTIAL_STATISTICS                                                                      \
	PRESENCE_ROW " *InReceives *InDelivers *Datagrams *Err* *Drop* *drop *iscards *NoRoutes " \
		     "*Truncated* *Filter *Frag* *Reasm* Xfrm* *Protos *NoPorts *PassiveOpens "   \
		     "*TimeExcds *Transmits *Requests *InOctets table_fulls res_failed new"

/* An outage shows only in an interface's own row. Just an access concentrator has more. */
#define MOST_INTERFACES 256
/* Above any count of packets. */
#define WEIGHT_OF_TROUBLE (UINT64_C(1) << 62)

static uint64_t weigh(const struct counters *counters, enum counter_id id, size_t row)
{
	const struct grid *grid = &counters->grids[id];
	const char *label = tally_string(&grid->labels, row);
	uint64_t trouble = matches_any(PRESENCE_ROW " " ONLY_GAPS_ROW " " ONLY_OURS_ROW, label);

	if (id == COUNTER_QDISCS)
		trouble += grid_value(grid, row, QDISC_DROPS);
	for (size_t column = RX_ERRORS; id == COUNTER_INTERFACES && column <= RX_FIFO; column++)
		trouble += grid_value(grid, row, column) +
			   grid_value(grid, row, TX_BYTES + column) +
			   counters_row(counters, COUNTER_LINKS, label);
	/* The longest stalls stay, before any pause of unknown cause. */
	if (id == COUNTER_STALLS && !trouble)
		return (min_u64(grid_value(grid, row, STALL_MS), UINT32_MAX) << 24) +
		       grid_row_sum(grid, row);
	return trouble ? WEIGHT_OF_TROUBLE + trouble : grid_row_sum(grid, row);
}

static int compare_downwards(const void *left, const void *right)
{
	return compare_u64(*(const uint64_t *)right, *(const uint64_t *)left);
}

/* A row stays if it weighs more than this. */
static uint64_t find_cut(const struct counters *counters, enum counter_id id, size_t most_rows)
{
	size_t count = counters->grids[id].labels.count;
	uint64_t *weights = allocate(count, sizeof *weights), cut;

	for (size_t row = 0; row < count; row++)
		weights[row] = weigh(counters, id, row);
	sort(weights, count, sizeof *weights, compare_downwards);
	/* No loss is left out, however many there are. */
	cut = count > most_rows ? min_u64(weights[most_rows], WEIGHT_OF_TROUBLE - 1) : 0;
	free(weights);
	return cut;
}

struct cut {
	const struct counters *counters;
	enum counter_id id;
	uint64_t weight;
	struct network network; /* empty in the small build */
};

static const char *fate_by_weight(const struct grid *grid, size_t row, const void *context)
{
	const struct cut *cut = context;
	const char *label = tally_string(&grid->labels, row);
	uint64_t weight = weigh(cut->counters, cut->id, row);

	if (weight > cut->weight)
		return label;
	if (weight == 0 || counter_rest(cut->id) == REST_IS_DROPPED)
		return NULL;
	if (cut->id != COUNTER_INTERFACES)
		return OTHER_ROW;
	/* A sum of interfaces is right only if it is known which of them count the same packets. */
	if (!cut->network.links || equal(label, "lo"))
		return label;
	return cut->network.links[row].is_stacked ? STACKED_ROW : OTHER_ROW;
}

static const char *if_listed(const struct grid *grid, size_t row, const void *interfaces)
{
	const char *label = tally_string(&grid->labels, row);

	return grid_find(interfaces, label) ? label : NULL;
}

/* It has the description of the last that went into it, who must not get the blame for all. */
static void describe_rest(struct grid *grid, const char *description)
{
	struct grid_row *rest = grid_find(grid, OTHER_ROW);

	if (rest) {
		free(rest->description);
		rest->description = copy_string(description);
	}
}

void counters_thin(struct counters *counters, size_t most_rows)
{
	struct cut cut = { .counters = counters };
	struct grid *grids = counters->grids;

	if (IS_FULL_BUILD) {
		network_parse(&cut.network, counters);
		find_stacking(&cut.network, counters);
	}
	for (; cut.id < COUNTER_COUNT; cut.id++) {
		if (counter_rest(cut.id) == REST_IS_KEPT || grids[cut.id].labels.count <= most_rows)
			continue;
		cut.weight = find_cut(counters, cut.id,
				      cut.id == COUNTER_INTERFACES ? MOST_INTERFACES : most_rows);
		grid_relabel(&grids[cut.id], fate_by_weight, &cut);
	}
	network_deinit(&cut.network);
	grid_relabel(&grids[COUNTER_LINKS], if_listed, &grids[COUNTER_INTERFACES]);
	describe_rest(&grids[COUNTER_INTERRUPTS], OTHER_ROW);
	describe_rest(&grids[COUNTER_TASKS], "0 - " TASK_OF_THE_KERNEL " " OTHER_ROW);
}

static const char *if_matching(const struct grid *grid, size_t row, const void *patterns)
{
	const char *label = tally_string(&grid->labels, row);

	return matches_any(patterns, label) ? label : NULL;
}

void counters_keep_essentials(struct counters *counters)
{
	for (enum counter_id id = COUNTER_SNMP; id <= COUNTER_IP_CONNTRACK; id++)
		grid_relabel(&counters->grids[id], if_matching, ESSENTIAL_STATISTICS);
	free(counters->texts[COUNTER_MODULES]);
	counters->texts[COUNTER_MODULES] = NULL;
}
