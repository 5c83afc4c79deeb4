/* The tables of triage that show where the CPUs' time goes. */
#include <stdlib.h>

#include "analysis/roles.h"
#include "base/memory.h"
#include "base/parse.h"
#include "pages/triage_rows.h"
#include "system/interrupts.h"

enum { TOP_FUNCTIONS = 3, CPUS_PER_LINE = 4 };
/* Less than this is not worth a table: tenths of a percent of a CPU, and interrupts a second. */
enum { NOTABLE_LOAD = 300, NOTABLE_PROCESS = 100, NOTABLE_INTERRUPTS = 1000 };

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
	return material->findings->kernel_is_loaded || material->traffic->cpu_count == 0;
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
	struct cpu_load load = cpu_load_of(&material->traffic->cpu_times->rows[row]);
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
	struct cpu_load load = cpu_load_of(&material->traffic->cpu_times->rows[row]);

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
	bool is_shared = is_shared_interrupt(material->traffic->interrupts, row);
	char *spread = spread_over_cpus(material->grid, row);
	char *devices =
		format_string("%s%s", is_shared && table->medium != FOR_DATA ? "(shared) " : "",
			      interrupt_devices(material->grid, row));
	struct cells cells = {
		.label = label_at(material, row),
		.rate = rate_in_span(material, grid_row_sum(material->grid, row)),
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
	       (is_device_interrupt(material->traffic->interrupts, row) ? 10 : 1);
}

static bool interrupts_have_news(const struct material *material)
{
	for (size_t row = 0; row < material->grid->labels.count; row++)
		if (is_device_interrupt(material->traffic->interrupts, row) &&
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
