#include "pages/triage_tables.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/roles.h"
#include "base/memory.h"
#include "base/parse.h"
#include "system/qdiscs.h"
#include "triage/interrupts.h"

enum { TOP_FUNCTIONS = 3, CPUS_PER_LINE = 4 };
/* Less than this is not worth a table: tenths of a percent of a CPU, and interrupts a second. */
enum { NOTABLE_LOAD = 300, NOTABLE_PROCESS = 100, NOTABLE_INTERRUPTS = 1000 };

/* What the rows are made from. */
struct material {
	const struct findings *findings;
	const struct traffic *traffic;
	const struct grid *grid; /* of the table's counter */
	struct ranking subsystems, functions;
	uint64_t busy_ticks;
};

struct triage_table {
	const char *name;
	const struct column *columns; /* on a screen, the first has the row's label */
	enum counter_id counter;      /* that has its rows, unless `count` is set */
	void (*add_row)(struct table *table, const struct material *material, size_t row);
	uint64_t (*weigh)(const struct material *material, size_t row); /* NULL shows them all */
	bool (*has_news)(const struct material *material);              /* NULL if any weight is */
	size_t (*count)(const struct material *material);
	const char *title, *caption; /* on a page */
};

struct cells {
	struct value label, cpu;
	struct value ticks, percent, busy_percent, top;
	struct value user, system, irq, softirq, idle, steal;
	struct value rx_packets, tx_packets, rx_bits, tx_bits, rx_drops, tx_drops, rx_errors,
		tx_errors;
	struct value drops, errors, processed, squeezes;
	struct value rate, spread, devices, shared;
	struct value where, count, children, kind, parent, overlimits, backlog, state, mbits, mtu,
		changes, qdisc_drops;
	struct value hits, high, low, irq_high, irq_low;
};

#define AT(member) offsetof(struct cells, member)

struct weighted {
	size_t index;
	uint64_t weight;
};

static int compare_weights(const void *left, const void *right)
{
	const struct weighted *a = left, *b = right;

	return a->weight != b->weight ? compare_u64(b->weight, a->weight)
				      : compare_u64(a->index, b->index);
}

static struct value label_at(const struct material *material, size_t row)
{
	return text_value(tally_string(&material->grid->labels, row));
}

static struct value count_at(const struct material *material, size_t row, size_t column)
{
	return number_value(grid_value(material->grid, row, column));
}

static struct value rate_of(const struct material *material, uint64_t count)
{
	return rate_value(count, material->traffic->duration_ms);
}

static struct value rate_at(const struct material *material, size_t row, size_t column)
{
	return rate_of(material, grid_value(material->grid, row, column));
}

static struct value number_in(const char *label)
{
	uint64_t cpu = 0;
	bool is_number = parse_decimal(label, &cpu);

	return number_if(is_number, cpu);
}

static const struct column subsystem_columns[] = {
	{ "subsystem", "SUBSYSTEM", UNIT_TEXT, .offset = AT(label), .words = "Subsystem" },
	{ "ticks", NULL, UNIT_COUNT, .offset = AT(ticks), .words = "Ticks" },
	{ "percent", NULL, UNIT_PERCENT, .offset = AT(percent) },
	{ NULL, "BUSY%", UNIT_PERCENT, .offset = AT(busy_percent), .words = "Share of busy ticks" },
	{ "top", "TOP-FUNCTIONS", UNIT_TEXT, .offset = AT(top), .words = "Hottest functions" },
	{ 0 },
};

static void add_subsystem(struct table *table, const struct material *material, size_t row)
{
	const struct row *subsystem = &material->subsystems.rows[row];
	struct text top = { 0 };

	for (size_t i = 0, shown = 0; i < material->functions.count && shown < TOP_FUNCTIONS; i++) {
		const struct function *function = material->functions.rows[i].function;

		if (function->ticks > 0 && equal(function->subsystem, subsystem->label))
			text_printf(&top, function_is_nameless(function) ? "%s[%s]" : "%s%s",
				    shown++ ? ", " : "",
				    function_is_nameless(function) ? function->module
								   : function->name);
	}
	table_add_row(table,
		      &(struct cells){
			      .label = text_value(subsystem->label),
			      .ticks = number_value(subsystem->ticks),
			      .percent = share_value(subsystem->ticks, material->subsystems.base),
			      .busy_percent = share_value(subsystem->ticks, material->busy_ticks),
			      .top = text_value(top.bytes),
		      });
	text_deinit(&top);
}

static uint64_t weigh_subsystem(const struct material *material, size_t row)
{
	const struct row *subsystem = &material->subsystems.rows[row];

	return equal(subsystem->label, SUBSYSTEM_IDLE) ? 0 : subsystem->ticks;
}

static bool kernel_has_news(const struct material *material)
{
	return material->findings->kernel_is_loaded || material->traffic->cpus->labels.count == 0;
}

static size_t count_subsystems(const struct material *material)
{
	return material->subsystems.count;
}

const struct triage_table subsystem_table = {
	"subsystems",
	subsystem_columns,
	.add_row = add_subsystem,
	.weigh = weigh_subsystem,
	.has_news = kernel_has_news,
	.count = count_subsystems,
	.title = "Subsystems",
	.caption = "A finding's share may differ: it counts helpers such as memcpy toward their "
		   "callers, and may be of one CPU alone."
};

static const struct column cpu_columns[] = {
	{ NULL, "CPU", UNIT_TEXT, .offset = AT(label), .words = "CPU" },
	{ "cpu", NULL, UNIT_COUNT, .offset = AT(cpu) },
	{ "user", "USER%", UNIT_LOAD, .offset = AT(user), .words = "User space" },
	{ "system", "SYSTEM%", UNIT_LOAD, .offset = AT(system),
	  .words = "System calls and threads" },
	{ "irq", "IRQ%", UNIT_LOAD, .offset = AT(irq), .words = "Interrupts" },
	{ "softirq", "SOFTIRQ%", UNIT_LOAD, .offset = AT(softirq), .words = "Softirqs" },
	{ "idle", "IDLE%", UNIT_LOAD, .offset = AT(idle), .words = "Idle" },
	{ "steal", NULL, UNIT_LOAD, .offset = AT(steal), .words = "Stolen by the host" },
	{ 0 },
};

/* Old kernels lack the later columns. */
static struct value load_if_given(const struct grid_row *times, size_t column, unsigned tenths)
{
	return column < times->count ? share_value(tenths, 1000) : (struct value){ 0 };
}

static void add_cpu(struct table *table, const struct material *material, size_t row)
{
	const struct grid_row *times = &material->grid->rows[row];
	struct cpu_load load = cpu_load_of(&material->traffic->cpus->rows[row]);
	struct cells cells = { .label = label_at(material, row) };

	cells.cpu = number_in(cells.label.text);
	if (load.known) {
		cells.user = load_if_given(times, CPU_USER, load.user);
		cells.system = load_if_given(times, CPU_SYSTEM, load.system);
		cells.irq = load_if_given(times, CPU_IRQ, load.irq);
		cells.softirq = load_if_given(times, CPU_SOFTIRQ, load.softirq);
		cells.idle = load_if_given(times, CPU_IDLE, load.idle);
		cells.steal = load_if_given(times, CPU_STEAL, load.steal);
	}
	table_add_row(table, &cells);
}

static uint64_t weigh_cpu(const struct material *material, size_t row)
{
	struct cpu_load load = cpu_load_of(&material->traffic->cpus->rows[row]);

	return load.known ? cpu_weight(&load) + 1 : 0;
}

static bool cpus_have_news(const struct material *material)
{
	for (size_t row = 0; row < material->grid->labels.count; row++)
		if (cpu_load_of(&material->grid->rows[row]).busy >= NOTABLE_LOAD)
			return true;
	return material->findings->kernel_is_loaded;
}

const struct triage_table cpu_table = { "cpus",
					cpu_columns,
					COUNTER_CPU_TIMES,
					add_cpu,
					weigh_cpu,
					.has_news = cpus_have_news,
					.title = "Each CPU's time" };

/* A screen keeps each direction together, and so has the packets sent in another place. */
static const struct column interface_columns[] = {
	{ "interface", "INTERFACE", UNIT_TEXT, .offset = AT(label), .words = "Interface" },
	{ "rx_packets", "RX-PKT/S", UNIT_PER_SECOND, .offset = AT(rx_packets),
	  .words = "Packets in per second" },
	{ "tx_packets", NULL, UNIT_PER_SECOND, .offset = AT(tx_packets),
	  .words = "Packets out per second" },
	{ "rx_bits", "RX-BIT/S", UNIT_PER_SECOND, .offset = AT(rx_bits),
	  .words = "Bits in per second", .lateness = 1 },
	{ NULL, "TX-PKT/S", UNIT_PER_SECOND, .offset = AT(tx_packets) },
	{ "tx_bits", "TX-BIT/S", UNIT_PER_SECOND, .offset = AT(tx_bits),
	  .words = "Bits out per second", .lateness = 1 },
	{ "rx_drops", NULL, UNIT_PER_SECOND, .offset = AT(rx_drops),
	  .words = "Drops in per second" },
	{ "tx_drops", NULL, UNIT_PER_SECOND, .offset = AT(tx_drops),
	  .words = "Drops out per second" },
	{ "rx_errors", NULL, UNIT_PER_SECOND, .offset = AT(rx_errors) },
	{ "tx_errors", NULL, UNIT_PER_SECOND, .offset = AT(tx_errors) },
	{ "qdisc_drops", NULL, UNIT_PER_SECOND, .offset = AT(qdisc_drops),
	  .words = "Qdisc drops per second" },
	{ "state", NULL, UNIT_TEXT, .offset = AT(state), .words = "Link", .lateness = 1 },
	{ "mbits", NULL, UNIT_COUNT, .offset = AT(mbits), .words = "Speed, in Mbit/s",
	  .lateness = 1 },
	{ "mtu", NULL, UNIT_BYTES, .offset = AT(mtu), .words = "MTU, in bytes", .lateness = 1 },
	{ "carrier_changes", NULL, UNIT_COUNT, .offset = AT(changes), .words = "Carrier changes",
	  .lateness = 1 },
	{ NULL, "DROP/S", UNIT_PER_SECOND, .offset = AT(drops) },
	{ NULL, "ERR/S", UNIT_PER_SECOND, .offset = AT(errors), .words = "Errors per second" },
	{ 0 },
};

static void add_interface(struct table *table, const struct material *material, size_t row)
{
	const struct traffic *traffic = material->traffic;
	const char *name = label_at(material, row).text;
	struct digits state = link_word(traffic, name, LINK_STATE);
	uint64_t mbits = link_number(traffic, name, LINK_MBITS),
		 mtu = link_number(traffic, name, LINK_MTU);

	table_add_row(
		table,
		&(struct cells){
			.label = label_at(material, row),
			.qdisc_drops =
				rate_value(interface_qdisc_drops(traffic, row),
					   counter_was_seen(traffic->counters, COUNTER_QDISCS)
						   ? traffic->duration_ms
						   : 0),
			.state = text_value(equal(state.text, "-") ? NULL : state.text),
			.mbits = number_if(mbits, mbits),
			.mtu = number_if(mtu, mtu),
			.changes = number_if(mtu,
					     counters_row(traffic->counters, COUNTER_LINKS, name)),
			.rx_packets = rate_at(material, row, RX_PACKETS),
			.tx_packets = rate_at(material, row, TX_PACKETS),
			.rx_bits = rate_of(material, 8 * grid_value(material->grid, row, RX_BYTES)),
			.tx_bits = rate_of(material, 8 * grid_value(material->grid, row, TX_BYTES)),
			.rx_drops = rate_of(material,
					    interface_drops_of(material->traffic, row, RX_DROPS)),
			.tx_drops = rate_of(material,
					    interface_drops_of(material->traffic, row, TX_DROPS)),
			.rx_errors = rate_at(material, row, RX_ERRORS),
			.tx_errors = rate_at(material, row, TX_ERRORS),
			.drops = rate_of(material, interface_drops(traffic, row) +
							   interface_qdisc_drops(traffic, row)),
			.errors = rate_of(material, interface_errors(material->traffic, row)),
		});
}

static uint64_t weigh_interface(const struct material *material, size_t row)
{
	return grid_value(material->grid, row, RX_PACKETS) +
	       grid_value(material->grid, row, TX_PACKETS) +
	       interface_drops(material->traffic, row) + interface_errors(material->traffic, row) +
	       interface_qdisc_drops(material->traffic, row);
}

const struct triage_table interface_table = {
	"interfaces",  interface_columns,        COUNTER_INTERFACES,
	add_interface, .weigh = weigh_interface, .title = "Interfaces"
};

/* A row for each CPU that had any. */
static void add_per_cpu_rates(struct table *table, const struct material *material, size_t row,
			      struct cells *cells)
{
	const struct grid *grid = material->grid;

	for (size_t column = 0; column < grid->rows[row].count && column < grid->cpus.count;
	     column++) {
		cells->cpu = number_in(tally_string(&grid->cpus, column));
		cells->rate = rate_at(material, row, column);
		if (cells->rate.amount > 0)
			table_add_row(table, cells);
	}
}

static const struct column interrupt_columns[] = {
	{ "line", "IRQ", UNIT_TEXT, .offset = AT(label), .words = "Line" },
	{ "cpu", NULL, UNIT_COUNT, .offset = AT(cpu) },
	{ "rate", "PER-S", UNIT_PER_SECOND, .offset = AT(rate), .words = "Interrupts per second" },
	{ NULL, "BY-CPU", UNIT_TEXT, .offset = AT(spread), .words = "Share by CPU" },
	{ "devices", "DEVICES", UNIT_TEXT, .offset = AT(devices), .words = "Devices" },
	{ "shared", NULL, UNIT_BOOLEAN, .offset = AT(shared) },
	{ 0 },
};

static char *spread_over_cpus(const struct grid *grid, size_t row)
{
	struct weighted *columns = allocate(grid->cpus.count, sizeof *columns);
	struct text spread = { 0 };

	for (size_t column = 0; column < grid->cpus.count; column++)
		columns[column] = (struct weighted){ column, grid_value(grid, row, column) };
	sort(columns, grid->cpus.count, sizeof *columns, compare_weights);
	for (size_t i = 0; i < grid->cpus.count && i < CPUS_PER_LINE && columns[i].weight > 0; i++)
		text_printf(&spread, "%s%s:%u%%", i ? " " : "",
			    tally_string(&grid->cpus, columns[i].index),
			    percent_of(columns[i].weight, grid_row_sum(grid, row)));
	free(columns);
	return text_release(&spread);
}

/* People get one row for all the CPUs. */
static void add_interrupt(struct table *table, const struct material *material, size_t row)
{
	bool is_shared = is_shared_interrupt(material->traffic, row);
	char *spread = spread_over_cpus(material->grid, row);
	char *devices =
		format_string("%s%s", is_shared && table->medium != FOR_DATA ? "(shared) " : "",
			      interrupt_devices(material->grid, row));
	struct cells cells = {
		.label = label_at(material, row),
		.rate = rate_of(material, grid_row_sum(material->grid, row)),
		.spread = text_value(spread),
		.devices = text_value(devices),
		.shared = number_value(is_shared),
	};

	if (table->medium != FOR_DATA)
		table_add_row(table, &cells);
	else
		add_per_cpu_rates(table, material, row, &cells);
	free(devices);
	free(spread);
}

/* Devices come before timers of like rate: they are what a router's owner can move. */
static uint64_t weigh_interrupt(const struct material *material, size_t row)
{
	return grid_row_sum(material->grid, row) *
	       (is_device_interrupt(material->traffic, row) ? 10 : 1);
}

static bool interrupts_have_news(const struct material *material)
{
	for (size_t row = 0; row < material->grid->labels.count; row++)
		if (is_device_interrupt(material->traffic, row) &&
		    traffic_rate(material->traffic, grid_row_sum(material->grid, row)) >=
			    NOTABLE_INTERRUPTS)
			return true;
	return false;
}

const struct triage_table interrupt_table = {
	"interrupts",         interrupt_columns, COUNTER_INTERRUPTS,
	add_interrupt,        weigh_interrupt,   .has_news = interrupts_have_news,
	.title = "Interrupts"
};

static const struct column softirq_columns[] = {
	{ "softirq", NULL, UNIT_TEXT, .offset = AT(label), .words = "Softirq" },
	{ "cpu", NULL, UNIT_COUNT, .offset = AT(cpu), .words = "CPU" },
	{ "rate", NULL, UNIT_PER_SECOND, .offset = AT(rate), .words = "Runs per second" },
	{ 0 },
};

static void add_softirq(struct table *table, const struct material *material, size_t row)
{
	add_per_cpu_rates(table, material, row,
			  &(struct cells){ .label = label_at(material, row) });
}

const struct triage_table softirq_table = { "softirqs", softirq_columns, COUNTER_SOFTIRQS,
					    .add_row = add_softirq, .title = "Softirqs" };

static const struct column softnet_columns[] = {
	{ "cpu", NULL, UNIT_COUNT, .offset = AT(cpu), .words = "CPU" },
	{ "processed", NULL, UNIT_PER_SECOND, .offset = AT(processed),
	  .words = "Packets per second" },
	{ "drops", NULL, UNIT_PER_SECOND, .offset = AT(drops), .words = "Drops per second" },
	{ "squeezes", NULL, UNIT_PER_SECOND, .offset = AT(squeezes),
	  .words = "Out of budget, times per second" },
	{ 0 },
};

static void add_softnet(struct table *table, const struct material *material, size_t row)
{
	table_add_row(table, &(struct cells){
				     .cpu = number_in(label_at(material, row).text),
				     .processed = rate_at(material, row, SOFTNET_PROCESSED),
				     .drops = rate_at(material, row, SOFTNET_DROPPED),
				     .squeezes = rate_at(material, row, SOFTNET_SQUEEZED),
			     });
}

const struct triage_table softnet_table = { "softnet", softnet_columns, COUNTER_SOFTNET,
					    .add_row = add_softnet,
					    .title = "Packet backlogs (softnet)" };

static const struct column slot_columns[] = {
	{ "slot", "NET-PROFILE", UNIT_TEXT, .offset = AT(label), .words = "Slot" },
	{ "hits", "HITS", UNIT_COUNT, .offset = AT(hits), .words = "Hits" },
	{ "high", "HIGH", UNIT_COUNT, .offset = AT(high), .words = "Time, high word" },
	{ "low", "LOW", UNIT_COUNT, .offset = AT(low), .words = "Time, low word" },
	{ "irq_high", NULL, UNIT_COUNT, .offset = AT(irq_high),
	  .words = "Interrupt time, high word" },
	{ "irq_low", NULL, UNIT_COUNT, .offset = AT(irq_low), .words = "Interrupt time, low word" },
	{ 0 },
};

static void add_slot(struct table *table, const struct material *material, size_t row)
{
	table_add_row(table, &(struct cells){
				     .label = label_at(material, row),
				     .hits = count_at(material, row, SLOT_HITS),
				     .high = count_at(material, row, SLOT_HIGH),
				     .low = count_at(material, row, SLOT_LOW),
				     .irq_high = count_at(material, row, SLOT_IRQ_HIGH),
				     .irq_low = count_at(material, row, SLOT_IRQ_LOW),
			     });
}

const struct triage_table net_profile_table = { "net_profile", slot_columns, COUNTER_NET_PROFILE,
						.add_row = add_slot, .title = "/proc/net/profile" };

static const struct column loss_columns[] = {
	{ "cause", "LOSS", UNIT_TEXT, .offset = AT(label), .words = "Cause" },
	{ "rate", "PER-S", UNIT_PER_SECOND, .offset = AT(rate), .words = "Packets per second" },
	{ "percent", "%", UNIT_PERCENT, .offset = AT(percent),
	  .words = "Share of the packets there" },
	{ "where", "WHERE", UNIT_TEXT, .offset = AT(where), .words = "Where" },
	{ "owner", NULL, UNIT_TEXT, .offset = AT(top), .words = "Owner" },
	{ 0 },
};

static void add_loss(struct table *table, const struct material *material, size_t row)
{
	const struct loss *loss = &material->findings->ledger.losses[row];

	table_add_row(table, &(struct cells){ .label = text_value(loss->cause),
					      .rate = rate_of(material, loss->count),
					      .percent = share_value(loss->count, loss->of),
					      .where = text_value(loss->where),
					      .top = text_value(loss->owner) });
}

static uint64_t weigh_loss(const struct material *material, size_t row)
{
	return traffic_rate(material->traffic, material->findings->ledger.losses[row].count);
}

static size_t count_losses(const struct material *material)
{
	return material->findings->ledger.loss_count;
}

/* One alone is in its finding, or too small for one. */
static bool losses_have_news(const struct material *material)
{
	return count_losses(material) > 1;
}

const struct triage_table loss_table = { "losses",
					 loss_columns,
					 .add_row = add_loss,
					 .weigh = weigh_loss,
					 .has_news = losses_have_news,
					 .count = count_losses,
					 .title = "Losses" };

static const struct column process_columns[] = {
	{ "process", "PROCESS", UNIT_TEXT, .offset = AT(label), .words = "Process" },
	{ "user", "USER%", UNIT_LOAD, .offset = AT(user), .words = "User space, of one CPU" },
	{ "system", "SYSTEM%", UNIT_LOAD, .offset = AT(system), .words = "Kernel, of one CPU" },
	{ "children", "CHILDREN%", UNIT_LOAD, .offset = AT(children),
	  .words = "Ended children, of one CPU" },
	{ "count", NULL, UNIT_COUNT, .offset = AT(count), .words = "Processes of that name" },
	{ 0 },
};

static void add_process(struct table *table, const struct material *material, size_t row)
{
	const struct culprit *culprit = &material->findings->culprits.list[row];
	uint64_t duration_ms = material->traffic->duration_ms;

	table_add_row(table,
		      &(struct cells){ .label = text_value(culprit->name),
				       .user = share_value(culprit->user_ms, duration_ms),
				       .system = share_value(culprit->system_ms, duration_ms),
				       .children = share_value(culprit->children_ms, duration_ms),
				       .count = number_value(culprit->count) });
}

/* In percent of a CPU, so that those with next to nothing weigh nothing. */
static uint64_t weigh_process(const struct material *material, size_t row)
{
	const struct culprit *culprit = &material->findings->culprits.list[row];

	return scale(culprit_ms(culprit) + culprit->children_ms, 100,
		     material->traffic->duration_ms);
}

static size_t count_processes(const struct material *material)
{
	return material->findings->culprits.count;
}

static bool processes_have_news(const struct material *material)
{
	for (size_t row = 0; row < count_processes(material); row++)
		if (weigh_process(material, row) * 10 >= NOTABLE_PROCESS)
			return true;
	return false;
}

const struct triage_table process_table = { "processes",
					    process_columns,
					    .add_row = add_process,
					    .weigh = weigh_process,
					    .has_news = processes_have_news,
					    .count = count_processes,
					    .title = "Processes" };

static const struct column qdisc_columns[] = {
	{ "interface", NULL, UNIT_TEXT, .offset = AT(label), .words = "Interface" },
	{ "parent", NULL, UNIT_TEXT, .offset = AT(parent), .words = "Parent" },
	{ "kind", NULL, UNIT_TEXT, .offset = AT(kind), .words = "Kind" },
	{ "packets", NULL, UNIT_PER_SECOND, .offset = AT(rate), .words = "Packets per second" },
	{ "drops", NULL, UNIT_PER_SECOND, .offset = AT(drops), .words = "Drops per second" },
	{ "overlimits", NULL, UNIT_PER_SECOND, .offset = AT(overlimits),
	  .words = "Over the limit, times per second" },
	{ "backlog", NULL, UNIT_COUNT, .offset = AT(backlog), .words = "Backlog, in packets" },
	{ 0 },
};

static void add_qdisc(struct table *table, const struct material *material, size_t row)
{
	char *interface = copy_string(tally_string(&material->grid->labels, row)),
	     *parent = strchr(interface, '/');
	struct digits kind = grid_word(material->grid, row, QDISC_KIND);

	if (parent) {
		*parent++ = '\0';
		table_add_row(
			table,
			&(struct cells){
				.label = text_value(interface),
				.parent = text_value(equal(parent, QDISC_AT_ROOT)      ? "root"
						     : equal(parent, QDISC_AT_INGRESS) ? "ingress"
										       : parent),
				.kind = text_value(kind.text),
				.rate = rate_at(material, row, QDISC_PACKETS),
				.drops = rate_at(material, row, QDISC_DROPS),
				.overlimits = rate_at(material, row, QDISC_OVERLIMITS),
				.backlog = number_in(
					grid_word(material->grid, row, QDISC_BACKLOG).text) });
	}
	free(interface);
}

const struct triage_table qdisc_table = { "qdiscs", qdisc_columns, COUNTER_QDISCS,
					  .add_row = add_qdisc, .title = "Queueing disciplines" };

static const struct column drop_site_columns[] = {
	{ "function", NULL, UNIT_TEXT, .offset = AT(label), .words = "Function" },
	{ "reason", NULL, UNIT_TEXT, .offset = AT(kind), .words = "Reason" },
	{ "rate", NULL, UNIT_PER_SECOND, .offset = AT(rate), .words = "Drops per second" },
	{ 0 },
};

static void add_drop_site(struct table *table, const struct material *material, size_t row)
{
	char *label = copy_string(tally_string(&material->grid->labels, row)), *reason = label;
	const char *function = next_word(&reason);

	if (grid_value(material->grid, row, 0) > 0)
		table_add_row(table, &(struct cells){ .label = text_value(function),
						      .kind = text_value(reason),
						      .rate = rate_at(material, row, 0) });
	free(label);
}

const struct triage_table drop_site_table = { "drop_sites", drop_site_columns, COUNTER_DROP_SITES,
					      .add_row = add_drop_site,
					      .title = "Functions that dropped packets" };

/* The label's heading says how many rows are left out, which saves a line. */
static void count_left_out(struct table *table, size_t count)
{
	char *heading = format_string("%s(+%zu)", table_title(table, 0), count);

	if (count > 0)
		table_set_heading(table, AT(label), heading);
	free(heading);
}

static void add_rows(struct document *document, const struct triage_table *kind,
		     const struct material *material, size_t count, size_t most)
{
	bool selects = document->format->medium != FOR_DATA && kind->weigh;
	struct weighted *rows = allocate(count, sizeof *rows);
	size_t active = 0, shown;

	for (size_t row = 0; row < count; row++) {
		rows[active] = (struct weighted){ row, selects ? kind->weigh(material, row) : 1 };
		active += rows[active].weight > 0;
	}
	sort(rows, active, sizeof *rows, compare_weights);
	shown = selects && document_is_for_screen(document) ? document_limit(document, active, most)
							    : active;
	if (shown > 0 || !document_is_for_screen(document)) {
		struct table *table = document_start_table(document, kind->name, kind->columns, 0);

		table->title = kind->title;
		table->caption = kind->caption;
		count_left_out(table, active - shown);
		for (size_t i = 0; i < shown; i++)
			kind->add_row(table, material, rows[i].index);
		document_end_table(document);
	}
	free(rows);
}

void add_triage_table(struct document *document, const struct triage_table *kind, size_t most)
{
	const struct profile *profile = document->profile;
	struct material material = { .findings = document->findings,
				     .traffic = &document->findings->traffic,
				     .grid = &profile->counters.grids[kind->counter] };

	if (document_is_for_screen(document) && document->view.height == USUAL_HEIGHT &&
	    kind->has_news && !kind->has_news(&material))
		return;
	if (kind == &subsystem_table) {
		material.busy_ticks = busy_ticks(profile);
		rank(&material.subsystems, profile, &(struct view){ .by = BY_SUBSYSTEM });
		rank(&material.functions, profile, &(struct view){ .by = BY_FUNCTION });
	}
	add_rows(document, kind, &material,
		 kind->count ? kind->count(&material) : material.grid->labels.count, most);
	ranking_deinit(&material.subsystems);
	ranking_deinit(&material.functions);
}
