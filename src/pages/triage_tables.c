#include "pages/triage_tables.h"

#include <stdlib.h>

#include "analysis/roles.h"
#include "base/memory.h"
#include "base/parse.h"

enum { TOP_FUNCTIONS = 3, CPUS_PER_LINE = 4 };

/* What the rows are made from. */
struct material {
	const struct traffic *traffic;
	const struct grid *grid; /* of the table's counter */
	struct ranking subsystems, functions;
	uint64_t busy_ticks;
};

struct triage_table {
	const char *name;
	const struct column *columns; /* on a screen, the first has the row's label */
	enum counter_id counter;      /* that has its rows; COUNTER_COUNT for the subsystems */
	void (*add_row)(struct table *table, const struct material *material, size_t row);
	uint64_t (*weigh)(const struct material *material, size_t row); /* NULL shows them all */
};

struct cells {
	struct value label, cpu;
	struct value ticks, percent, busy_percent, top;
	struct value user, system, irq, softirq, idle, steal;
	struct value rx_packets, tx_packets, rx_bits, tx_bits, rx_drops, tx_drops, rx_errors,
		tx_errors;
	struct value drops, errors, processed, squeezes;
	struct value rate, spread, devices, shared;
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

static struct value cpu_number(const char *label)
{
	uint64_t cpu = 0;
	bool is_number = parse_decimal(label, &cpu);

	return number_if(is_number, cpu);
}

static const struct column subsystem_columns[] = {
	{ "subsystem", "SUBSYSTEM", UNIT_TEXT, .offset = AT(label) },
	{ "ticks", NULL, UNIT_COUNT, .offset = AT(ticks) },
	{ "percent", NULL, UNIT_PERCENT, .offset = AT(percent) },
	{ NULL, "BUSY%", UNIT_PERCENT, .offset = AT(busy_percent) },
	{ "top", "TOP-FUNCTIONS", UNIT_TEXT, .offset = AT(top) },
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

const struct triage_table subsystem_table = { "subsystems", subsystem_columns, COUNTER_COUNT,
					      add_subsystem, weigh_subsystem };

static const struct column cpu_columns[] = {
	{ NULL, "CPU", UNIT_TEXT, .offset = AT(label) },
	{ "cpu", NULL, UNIT_COUNT, .offset = AT(cpu) },
	{ "user", "USER%", UNIT_LOAD, .offset = AT(user) },
	{ "system", "SYSTEM%", UNIT_LOAD, .offset = AT(system) },
	{ "irq", "IRQ%", UNIT_LOAD, .offset = AT(irq) },
	{ "softirq", "SOFTIRQ%", UNIT_LOAD, .offset = AT(softirq) },
	{ "idle", "IDLE%", UNIT_LOAD, .offset = AT(idle) },
	{ "steal", NULL, UNIT_LOAD, .offset = AT(steal) },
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

	cells.cpu = cpu_number(cells.label.text);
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

const struct triage_table cpu_table = { "cpus", cpu_columns, COUNTER_CPU_TIMES, add_cpu,
					weigh_cpu };

/* A screen keeps each direction together, and so has the packets sent in another place. */
static const struct column interface_columns[] = {
	{ "interface", "INTERFACE", UNIT_TEXT, .offset = AT(label) },
	{ "rx_packets", "RX-PKT/S", UNIT_PER_SECOND, .offset = AT(rx_packets) },
	{ "tx_packets", NULL, UNIT_PER_SECOND, .offset = AT(tx_packets) },
	{ "rx_bits", "RX-BIT/S", UNIT_PER_SECOND, .offset = AT(rx_bits) },
	{ NULL, "TX-PKT/S", UNIT_PER_SECOND, .offset = AT(tx_packets) },
	{ "tx_bits", "TX-BIT/S", UNIT_PER_SECOND, .offset = AT(tx_bits) },
	{ "rx_drops", NULL, UNIT_PER_SECOND, .offset = AT(rx_drops) },
	{ "tx_drops", NULL, UNIT_PER_SECOND, .offset = AT(tx_drops) },
	{ "rx_errors", NULL, UNIT_PER_SECOND, .offset = AT(rx_errors) },
	{ "tx_errors", NULL, UNIT_PER_SECOND, .offset = AT(tx_errors) },
	{ NULL, "DROP/S", UNIT_PER_SECOND, .offset = AT(drops) },
	{ NULL, "ERR/S", UNIT_PER_SECOND, .offset = AT(errors) },
	{ 0 },
};

static void add_interface(struct table *table, const struct material *material, size_t row)
{
	table_add_row(
		table,
		&(struct cells){
			.label = label_at(material, row),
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
			.drops = rate_of(material, interface_drops(material->traffic, row)),
			.errors = rate_of(material, interface_errors(material->traffic, row)),
		});
}

static uint64_t weigh_interface(const struct material *material, size_t row)
{
	return grid_value(material->grid, row, RX_PACKETS) +
	       grid_value(material->grid, row, TX_PACKETS) +
	       interface_drops(material->traffic, row) + interface_errors(material->traffic, row);
}

const struct triage_table interface_table = { "interfaces", interface_columns, COUNTER_INTERFACES,
					      add_interface, weigh_interface };

/* A row for each CPU that had any. */
static void add_per_cpu_rates(struct table *table, const struct material *material, size_t row,
			      struct cells *cells)
{
	const struct grid *grid = material->grid;

	for (size_t column = 0; column < grid->rows[row].count && column < grid->cpus.count;
	     column++) {
		cells->cpu = cpu_number(tally_string(&grid->cpus, column));
		cells->rate = rate_at(material, row, column);
		if (cells->rate.amount > 0)
			table_add_row(table, cells);
	}
}

static const struct column interrupt_columns[] = {
	{ "line", "IRQ", UNIT_TEXT, .offset = AT(label) },
	{ "cpu", NULL, UNIT_COUNT, .offset = AT(cpu) },
	{ "rate", "PER-S", UNIT_PER_SECOND, .offset = AT(rate) },
	{ NULL, "BY-CPU", UNIT_TEXT, .offset = AT(spread) },
	{ "devices", "DEVICES", UNIT_TEXT, .offset = AT(devices) },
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

/* A screen has one row for all the CPUs. */
static void add_interrupt(struct table *table, const struct material *material, size_t row)
{
	bool is_shared = is_shared_interrupt(material->traffic, row);
	char *spread = spread_over_cpus(material->grid, row);
	char *devices = format_string("%s%s", is_shared && table->for_screen ? "(shared) " : "",
				      interrupt_devices(material->grid, row));
	struct cells cells = {
		.label = label_at(material, row),
		.rate = rate_of(material, grid_row_sum(material->grid, row)),
		.spread = text_value(spread),
		.devices = text_value(devices),
		.shared = number_value(is_shared),
	};

	if (table->for_screen)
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

const struct triage_table interrupt_table = { "interrupts", interrupt_columns, COUNTER_INTERRUPTS,
					      add_interrupt, weigh_interrupt };

static const struct column softirq_columns[] = {
	{ "softirq", NULL, UNIT_TEXT, .offset = AT(label) },
	{ "cpu", NULL, UNIT_COUNT, .offset = AT(cpu) },
	{ "rate", NULL, UNIT_PER_SECOND, .offset = AT(rate) },
	{ 0 },
};

static void add_softirq(struct table *table, const struct material *material, size_t row)
{
	add_per_cpu_rates(table, material, row,
			  &(struct cells){ .label = label_at(material, row) });
}

const struct triage_table softirq_table = { "softirqs", softirq_columns, COUNTER_SOFTIRQS,
					    add_softirq, NULL };

static const struct column softnet_columns[] = {
	{ "cpu", NULL, UNIT_COUNT, .offset = AT(cpu) },
	{ "processed", NULL, UNIT_PER_SECOND, .offset = AT(processed) },
	{ "drops", NULL, UNIT_PER_SECOND, .offset = AT(drops) },
	{ "squeezes", NULL, UNIT_PER_SECOND, .offset = AT(squeezes) },
	{ 0 },
};

static void add_softnet(struct table *table, const struct material *material, size_t row)
{
	table_add_row(table, &(struct cells){
				     .cpu = cpu_number(label_at(material, row).text),
				     .processed = rate_at(material, row, SOFTNET_PROCESSED),
				     .drops = rate_at(material, row, SOFTNET_DROPPED),
				     .squeezes = rate_at(material, row, SOFTNET_SQUEEZED),
			     });
}

const struct triage_table softnet_table = { "softnet", softnet_columns, COUNTER_SOFTNET,
					    add_softnet, NULL };

static const struct column slot_columns[] = {
	{ "slot", "NET-PROFILE", UNIT_TEXT, .offset = AT(label) },
	{ "hits", "HITS", UNIT_COUNT, .offset = AT(hits) },
	{ "high", "HIGH", UNIT_COUNT, .offset = AT(high) },
	{ "low", "LOW", UNIT_COUNT, .offset = AT(low) },
	{ "irq_high", NULL, UNIT_COUNT, .offset = AT(irq_high) },
	{ "irq_low", NULL, UNIT_COUNT, .offset = AT(irq_low) },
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
						add_slot, NULL };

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
	bool selects = document_is_for_screen(document) && kind->weigh;
	struct weighted *rows = allocate(count, sizeof *rows);
	size_t active = 0, shown;

	for (size_t row = 0; row < count; row++) {
		rows[active] = (struct weighted){ row, selects ? kind->weigh(material, row) : 1 };
		active += rows[active].weight > 0;
	}
	sort(rows, active, sizeof *rows, compare_weights);
	shown = selects ? document_limit(document, active, most) : active;
	if (shown > 0 || !document_is_for_screen(document)) {
		struct table *table = document_start_table(document, kind->name, kind->columns, 0);

		count_left_out(table, active - shown);
		for (size_t i = 0; i < shown; i++)
			kind->add_row(table, material, rows[i].index);
		document_end_table(document);
	}
	free(rows);
}

void add_triage_table(struct document *document, const struct traffic *traffic,
		      const struct triage_table *kind, size_t most)
{
	const struct profile *profile = document->profile;
	struct material material = { .traffic = traffic };

	if (kind->counter != COUNTER_COUNT) {
		material.grid = &profile->counters.grids[kind->counter];
		add_rows(document, kind, &material, material.grid->labels.count, most);
		return;
	}
	material.busy_ticks = busy_ticks(profile);
	rank(&material.subsystems, profile, &(struct view){ .by = BY_SUBSYSTEM });
	rank(&material.functions, profile, &(struct view){ .by = BY_FUNCTION });
	add_rows(document, kind, &material, material.subsystems.count, most);
	ranking_deinit(&material.subsystems);
	ranking_deinit(&material.functions);
}
