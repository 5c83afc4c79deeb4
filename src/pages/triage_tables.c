/* The tables of triage: where the CPUs' time goes, and where packets go and are lost. */
#include <stdlib.h>

#include "analysis/rank.h"
#include "analysis/roles.h"
#include "base/memory.h"
#include "base/parse.h"
#include "pages/triage.h"
#include "system/interrupts.h"

enum { TOP_FUNCTIONS = 3, CPUS_PER_LINE = 4 };

/* Less is not worth a table: tenths of a percent of a CPU, percent, and interrupts a second. */
enum { NOTABLE_LOAD = 300, NOTABLE_PROCESS = 10, NOTABLE_INTERRUPTS = 1000 };

/* A table that is being filled, and what from. */
struct sheet {
	struct table *table;
	const struct profile *profile;
	const struct findings *findings;
	const struct traffic *traffic;
	bool is_dull; /* it has nothing that is worth room on a screen */
};

static void put_rate(struct sheet *sheet, const char *name, const char *heading, const char *words,
		     uint64_t count)
{
	put_cell(sheet->table, name, heading, words,
		 rate_value(count, sheet->traffic->duration_ms));
}

static void put_text(struct sheet *sheet, const char *name, const char *heading, const char *words,
		     const char *text)
{
	put_cell(sheet->table, name, heading, words, text_value(text));
}

static struct value cpu_number(const char *label)
{
	uint64_t cpu = 0;
	bool is_number = parse_decimal(label, &cpu);

	return only_if(is_number, number_value(cpu));
}

static char *top_functions(const struct ranking *functions, const char *subsystem)
{
	struct text top = { 0 };

	for (size_t i = 0, shown = 0; i < functions->count && shown < TOP_FUNCTIONS; i++) {
		const struct function *function = functions->rows[i].function;

		if (function->ticks > 0 && equal(function->subsystem, subsystem))
			text_printf(&top, function_is_nameless(function) ? "%s[%s]" : "%s%s",
				    shown++ ? ", " : "",
				    function_is_nameless(function) ? function->module
								   : function->name);
	}
	return text_release(&top);
}

static void fill_subsystems(struct sheet *sheet)
{
	struct table *table = sheet->table;
	uint64_t busy = busy_ticks(sheet->profile);
	struct ranking subsystems, functions;

	rank(&subsystems, sheet->profile, &(struct view){ .by = BY_SUBSYSTEM });
	rank(&functions, sheet->profile, &(struct view){ .by = BY_FUNCTION });
	for (size_t i = 0; i < subsystems.count; i++) {
		const struct row *row = &subsystems.rows[i];
		char *top = top_functions(&functions, row->label);

		put_text(sheet, "subsystem", "SUBSYSTEM", "Subsystem", row->label);
		put_cell(table, "ticks", NULL, "Ticks", number_value(row->ticks));
		put_data(table, "percent", share_value(row->ticks, subsystems.base));
		put_cell(table, NULL, "BUSY%", "Share of busy ticks",
			 share_value(row->ticks, busy));
		put_text(sheet, "top", "TOP-FUNCTIONS", "Hottest functions", top);
		end_weighed_row(table, equal(row->label, SUBSYSTEM_IDLE) ? 0 : row->ticks);
		free(top);
	}
	table->caption = "A finding's share may differ: it counts helpers such as memcpy toward "
			 "their callers, and may be of one CPU alone.";
	sheet->is_dull = !sheet->findings->kernel_is_loaded && sheet->traffic->cpu_count > 0;
	ranking_deinit(&subsystems);
	ranking_deinit(&functions);
}

static void add_cpu(struct table *table, const char *label, const struct grid_row *times,
		    struct cpu_load load)
{
	const struct {
		const char *name, *heading, *words;
		unsigned column, tenths;
	} parts[] = {
		{ "user", "USER%", "User space", CPU_USER, load.user },
		{ "system", "SYSTEM%", "System calls and threads", CPU_SYSTEM, load.system },
		{ "irq", "IRQ%", "Interrupts", CPU_IRQ, load.irq },
		{ "softirq", "SOFTIRQ%", "Softirqs", CPU_SOFTIRQ, load.softirq },
		{ "idle", "IDLE%", "Idle", CPU_IDLE, load.idle },
		{ "steal", NULL, "Stolen by the host", CPU_STEAL, load.steal },
	};

	put_cell(table, NULL, "CPU", "CPU", text_value(label));
	put_data(table, "cpu", cpu_number(label));
	/* Old kernels lack the later columns. */
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		put_cell(table, parts[i].name, parts[i].heading, parts[i].words,
			 only_if(load.known && parts[i].column < times->count,
				 ratio_value(UNIT_LOAD, parts[i].tenths, WHOLE)));
	end_weighed_row(table, load.known ? cpu_weight(&load) + 1 : 0);
}

static void fill_cpus(struct sheet *sheet)
{
	const struct grid *grid = sheet->traffic->cpu_times;

	sheet->is_dull = !sheet->findings->kernel_is_loaded;
	for (size_t row = 0; row < grid->labels.count; row++) {
		struct cpu_load load = cpu_load_of(&grid->rows[row]);

		add_cpu(sheet->table, tally_string(&grid->labels, row), &grid->rows[row], load);
		sheet->is_dull &= load.busy < NOTABLE_LOAD;
	}
}

/* Packets with no bytes mean that those are not known. */
static struct value bit_rate(const struct sheet *sheet, const struct link *link, size_t bytes)
{
	bool is_known = link_count(link, bytes) > 0 || link_count(link, bytes + 1) == 0;

	return rate_value(8 * link_count(link, bytes), is_known ? sheet->traffic->duration_ms : 0);
}

/* A screen keeps each direction together, and a page has the losses before the bits. */
static void add_interface(struct sheet *sheet, const struct link *link)
{
	struct table *table = sheet->table;
	uint64_t sent = link_count(link, TX_PACKETS);
	uint64_t drops = link_drops(link) + link_qdisc_drops(link);
	struct value in = bit_rate(sheet, link, RX_BYTES), out = bit_rate(sheet, link, TX_BYTES);
	struct value qdisc_drops = rate_value(link_qdisc_drops(link), sheet->traffic->duration_ms);

	put_text(sheet, "interface", "INTERFACE", "Interface", link->name);
	put_rate(sheet, "rx_packets", "RX-PKT/S", "Packets in per second",
		 link_count(link, RX_PACKETS));
	put_rate(sheet, "tx_packets", NULL, "Packets out per second", sent);
	put_cell(table, "rx_bits", "RX-BIT/S", NULL, in);
	put_rate(sheet, NULL, "TX-PKT/S", NULL, sent);
	put_cell(table, "tx_bits", "TX-BIT/S", NULL, out);
	put_rate(sheet, "rx_drops", NULL, "Drops in per second", link_drops_of(link, RX_DROPS));
	put_rate(sheet, "tx_drops", NULL, "Drops out per second", link_drops_of(link, TX_DROPS));
	put_rate(sheet, "rx_errors", NULL, NULL, link_count(link, RX_ERRORS));
	put_rate(sheet, "tx_errors", NULL, NULL, link_count(link, TX_ERRORS));
	put_cell(table, "qdisc_drops", NULL, "Qdisc drops per second",
		 only_if(counter_was_seen(sheet->traffic->counters, COUNTER_QDISCS), qdisc_drops));
	put_rate(sheet, NULL, "DROP/S", NULL, drops);
	put_rate(sheet, NULL, "ERR/S", "Errors per second", link_errors(link));
	put_cell(table, NULL, NULL, "Bits in per second", in);
	put_cell(table, NULL, NULL, "Bits out per second", out);
	put_text(sheet, "state", NULL, "Link", link->state);
	put_cell(table, "mbits", NULL, "Speed, in Mbit/s", unless_zero(number_value(link->mbits)));
	put_cell(table, "mtu", NULL, "MTU, in bytes", unless_zero(number_value(link->mtu)));
	put_cell(table, "carrier_changes", NULL, "Carrier changes",
		 only_if(link->is_described, number_value(link->carrier_changes)));
	end_weighed_row(table, link_packets(link) + drops + link_errors(link));
}

static void fill_interfaces(struct sheet *sheet)
{
	for (size_t row = 0; row < sheet->traffic->interfaces->labels.count; row++)
		add_interface(sheet, &sheet->traffic->network.links[row]);
}

/* The CPUs that had most of a row, with their shares. */
static char *spread_over_cpus(const struct grid *grid, size_t row)
{
	uint64_t *left = allocate(grid->cpus.count + 1, sizeof *left);
	struct text spread = { 0 };

	for (size_t i = 0; i < grid->cpus.count; i++)
		left[i] = grid_value(grid, row, i);
	for (size_t shown = 0, most = 0; shown < CPUS_PER_LINE; shown++, most = 0) {
		for (size_t i = 0; i < grid->cpus.count; i++)
			most = left[i] > left[most] ? i : most;
		if (left[most] > 0)
			text_printf(&spread, "%s%s:%u%%", shown ? " " : "",
				    tally_string(&grid->cpus, most),
				    percent_of(left[most], grid_row_sum(grid, row)));
		left[most] = 0;
	}
	free(left);
	return text_release(&spread);
}

/* Data has a row for each CPU that had any. */
static void add_interrupt_data(struct sheet *sheet, const struct grid *grid, size_t row)
{
	for (size_t column = 0; column < grid->cpus.count; column++) {
		if (grid_value(grid, row, column) == 0)
			continue;
		put_data(sheet->table, "line", text_value(tally_string(&grid->labels, row)));
		put_data(sheet->table, "cpu", cpu_number(tally_string(&grid->cpus, column)));
		put_rate(sheet, "rate", NULL, NULL, grid_value(grid, row, column));
		put_data(sheet->table, "devices", text_value(interrupt_devices(grid, row)));
		put_data(sheet->table, "shared",
			 value_in(UNIT_BOOLEAN, is_shared_interrupt(grid, row)));
		end_row(sheet->table);
	}
}

static void add_interrupt(struct sheet *sheet, const struct grid *grid, size_t row)
{
	uint64_t count = grid_row_sum(grid, row);
	char *spread = spread_over_cpus(grid, row);
	char *devices = format_string("%s%s", is_shared_interrupt(grid, row) ? "(shared) " : "",
				      interrupt_devices(grid, row));

	put_text(sheet, NULL, "IRQ", "Line", tally_string(&grid->labels, row));
	put_rate(sheet, NULL, "PER-S", "Interrupts per second", count);
	put_text(sheet, NULL, "BY-CPU", "Share by CPU", spread);
	put_text(sheet, NULL, "DEVICES", "Devices", devices);
	/* Devices come before timers of like rate: they are what a router's owner can move. */
	end_weighed_row(sheet->table, count * (is_device_interrupt(grid, row) ? 10 : 1));
	if (is_device_interrupt(grid, row) &&
	    traffic_rate(sheet->traffic, count) >= NOTABLE_INTERRUPTS)
		sheet->is_dull = false;
	free(devices);
	free(spread);
}

static void fill_interrupts(struct sheet *sheet)
{
	const struct grid *grid = sheet->traffic->interrupts;

	sheet->is_dull = true;
	for (size_t row = 0; row < grid->labels.count; row++)
		if (sheet->table->medium == FOR_DATA)
			add_interrupt_data(sheet, grid, row);
		else
			add_interrupt(sheet, grid, row);
}

static void fill_softirqs(struct sheet *sheet)
{
	const struct grid *grid = sheet->traffic->softirqs;

	for (size_t row = 0; row < grid->labels.count; row++) {
		for (size_t column = 0; column < grid->cpus.count; column++) {
			const char *cpu = tally_string(&grid->cpus, column);

			if (grid_value(grid, row, column) == 0)
				continue;
			put_text(sheet, "softirq", NULL, "Softirq",
				 tally_string(&grid->labels, row));
			put_cell(sheet->table, "cpu", NULL, "CPU", cpu_number(cpu));
			put_rate(sheet, "rate", NULL, "Runs per second",
				 grid_value(grid, row, column));
			end_row(sheet->table);
		}
	}
}

static void fill_softnet(struct sheet *sheet)
{
	const struct grid *grid = sheet->traffic->softnet;

	for (size_t row = 0; row < grid->labels.count; row++) {
		put_cell(sheet->table, "cpu", NULL, "CPU",
			 cpu_number(tally_string(&grid->labels, row)));
		put_rate(sheet, "processed", NULL, "Packets per second",
			 grid_value(grid, row, SOFTNET_PROCESSED));
		put_rate(sheet, "drops", NULL, "Drops per second",
			 grid_value(grid, row, SOFTNET_DROPPED));
		put_rate(sheet, "squeezes", NULL, "Out of budget, times per second",
			 grid_value(grid, row, SOFTNET_SQUEEZED));
		end_row(sheet->table);
	}
}

static void fill_net_profile(struct sheet *sheet)
{
	static const char *const titles[][3] = {
		[SLOT_HITS] = { "hits", "HITS", "Hits" },
		[SLOT_HIGH] = { "high", "HIGH", "Time, high word" },
		[SLOT_LOW] = { "low", "LOW", "Time, low word" },
		[SLOT_IRQ_HIGH] = { "irq_high", NULL, "Interrupt time, high word" },
		[SLOT_IRQ_LOW] = { "irq_low", NULL, "Interrupt time, low word" },
	};
	const struct grid *grid = sheet->traffic->net_profile;

	for (size_t row = 0; row < grid->labels.count; row++) {
		put_text(sheet, "slot", "NET-PROFILE", "Slot", tally_string(&grid->labels, row));
		for (size_t i = 0; i < COUNT_OF(titles); i++)
			put_cell(sheet->table, titles[i][0], titles[i][1], titles[i][2],
				 number_value(grid_value(grid, row, i)));
		end_row(sheet->table);
	}
}

static void fill_losses(struct sheet *sheet)
{
	const struct ledger *ledger = &sheet->findings->ledger;

	for (size_t i = 0; i < ledger->loss_count; i++) {
		const struct loss *loss = &ledger->losses[i];

		put_text(sheet, "cause", "LOSS", "Cause", loss->cause);
		put_rate(sheet, "rate", "PER-S", "Packets per second", loss->count);
		put_cell(sheet->table, "percent", "%", "Share of the packets there",
			 share_value(loss->count, loss->of));
		put_text(sheet, "where", "WHERE", "Where", loss->where);
		put_text(sheet, "owner", NULL, "Owner", loss->owner);
		end_weighed_row(sheet->table, traffic_rate(sheet->traffic, loss->count));
	}
	/* A single loss needs no table: a finding tells it, or it is too small to matter. */
	sheet->is_dull = ledger->loss_count <= 1;
}

static void fill_processes(struct sheet *sheet)
{
	struct table *table = sheet->table;
	uint64_t span_ms = sheet->traffic->duration_ms;

	sheet->is_dull = true;
	for (size_t i = 0; i < sheet->findings->culprits.count; i++) {
		const struct culprit *culprit = &sheet->findings->culprits.list[i];
		uint64_t percent = scale(culprit_ms(culprit) + culprit->children_ms, 100, span_ms);

		put_text(sheet, "process", "PROCESS", "Process", culprit->name);
		put_cell(table, "user", "USER%", "User space, of one CPU",
			 ratio_value(UNIT_LOAD, culprit->user_ms, span_ms));
		put_cell(table, "system", "SYSTEM%", "Kernel, of one CPU",
			 ratio_value(UNIT_LOAD, culprit->system_ms, span_ms));
		put_cell(table, "children", "CHILDREN%", "Ended children, of one CPU",
			 ratio_value(UNIT_LOAD, culprit->children_ms, span_ms));
		put_cell(table, "count", NULL, "Processes of that name",
			 number_value(culprit->count));
		end_weighed_row(table, percent);
		sheet->is_dull &= percent < NOTABLE_PROCESS;
	}
}

static void fill_qdiscs(struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->traffic->network.qdisc_count; i++) {
		const struct qdisc *qdisc = &sheet->traffic->network.qdiscs[i];
		const char *parent = qdisc->place == QDISC_INGRESS ? "ingress" : qdisc->parent;

		put_text(sheet, "interface", NULL, "Interface", qdisc->interface);
		put_text(sheet, "parent", NULL, "Parent",
			 qdisc->place == QDISC_ROOT ? "root" : parent);
		put_text(sheet, "kind", NULL, "Kind", qdisc->kind);
		put_rate(sheet, "packets", NULL, "Packets per second", qdisc->packets);
		put_rate(sheet, "drops", NULL, "Drops per second", qdisc->drops);
		put_rate(sheet, "overlimits", NULL, "Over the limit, times per second",
			 qdisc->overlimits);
		put_cell(sheet->table, "backlog", NULL, "Backlog, in packets",
			 number_value(qdisc->queued));
		end_row(sheet->table);
	}
}

static void fill_drop_sites(struct sheet *sheet)
{
	const struct grid *grid = &sheet->traffic->counters->grids[COUNTER_DROP_SITES];

	for (size_t row = 0; row < grid->labels.count; row++) {
		char *label = copy_string(tally_string(&grid->labels, row)), *reason = label;

		if (grid_value(grid, row, 0) > 0) {
			put_text(sheet, "function", NULL, "Function", next_word(&reason));
			put_text(sheet, "reason", NULL, "Reason", reason);
			put_rate(sheet, "rate", NULL, "Drops per second", grid_value(grid, row, 0));
			end_row(sheet->table);
		}
		free(label);
	}
}

static void fill_capacities(struct sheet *sheet)
{
	struct table *table = sheet->table;

	for (size_t i = 0; i < sheet->traffic->pipes.count; i++) {
		const struct pipe *pipe = &sheet->traffic->pipes.list[i];

		put_text(sheet, "name", "CEILING", "What", pipe->name);
		put_data(table, "kind", text_value(pipe_kinds[pipe->kind]));
		put_data(table, "interface", text_value(pipe->link->name));
		put_rate(sheet, "bits", "BIT/S", "Bits per second", 8 * pipe->bytes);
		put_cell(table, "capacity", "OF", "Its rate, in bits per second",
			 rate_value(pipe->capacity_bits, 1000));
		put_cell(table, "percent", "USED%", "Share used",
			 ratio_value(UNIT_LOAD, pipe->percent, 100));
		put_cell(table, "delay_ms", "WAIT-MS", "Queue, in ms",
			 only_if(pipe->kind == PIPE_SHAPER || pipe->station,
				 number_value(pipe->delay_ms)));
		put_rate(sheet, "drops", "DROP/S", "Drops per second", pipe->drops);
		end_weighed_row(table, pipe->percent);
	}
}

static const struct {
	const char *name, *title;
	void (*fill)(struct sheet *sheet);
} tables[] = {
	{ "subsystems", "Subsystems", fill_subsystems },
	{ "cpus", "Each CPU's time", fill_cpus },
	{ "interfaces", "Interfaces", fill_interfaces },
	{ "interrupts", "Interrupts", fill_interrupts },
	{ "softirqs", "Softirqs", fill_softirqs },
	{ "softnet", "Packet backlogs (softnet)", fill_softnet },
	{ "net_profile", "/proc/net/profile", fill_net_profile },
	{ "losses", "Losses", fill_losses },
	{ "processes", "Processes", fill_processes },
	{ "qdiscs", "Queueing disciplines", fill_qdiscs },
	{ "drop_sites", "Functions that dropped packets", fill_drop_sites },
	{ "capacities", "Shapers, links and stations", fill_capacities },
};

void add_triage_tables(struct document *document)
{
	for (size_t i = 0; i < COUNT_OF(tables); i++) {
		struct table *table =
			document_start_table(document, tables[i].name, tables[i].title);
		struct sheet sheet = { table, document->profile, document->findings,
				       &document->findings->traffic, false };

		tables[i].fill(&sheet);
		table_sort(table);
		if (sheet.is_dull && table->medium == FOR_SCREEN &&
		    document->view.height == USUAL_HEIGHT)
			table->row_count = 0;
	}
}
