/* Triage on one screen: the busiest of everything, and the findings last, where they stay in view.
 */
#include <stdlib.h>

#include "analysis/subsystems.h"
#include "base/memory.h"
#include "base/parse.h"
#include "pages/pages.h"

enum { SCREEN_LINES = 24, MOST_ROWS = 8, FEWEST_ROWS = 2, CPUS_PER_LINE = 4 };

struct weighted {
	size_t row;
	uint64_t weight;
};

/* The heaviest rows of a grid, and how many others have any weight. */
struct selection {
	struct weighted *rows;
	size_t count, left_out;
};

static int compare_weights(const void *left, const void *right)
{
	const struct weighted *a = left, *b = right;

	return a->weight != b->weight ? compare_u64(b->weight, a->weight)
				      : compare_u64(a->row, b->row);
}

static struct selection select_rows(const struct document *document, const struct traffic *traffic,
				    size_t count, uint64_t (*weigh)(const struct traffic *, size_t),
				    size_t usual)
{
	struct selection selection = { .rows = allocate(count, sizeof *selection.rows) };
	size_t active = 0;

	for (size_t row = 0; row < count; row++)
		if (weigh(traffic, row) > 0)
			selection.rows[active++] = (struct weighted){ row, weigh(traffic, row) };
	sort(selection.rows, active, sizeof *selection.rows, compare_weights);
	selection.count = document_limit(document, active, usual);
	selection.left_out = active - selection.count;
	return selection;
}

/* The first column's title says how many rows are left out, which saves a line. */
static void start_table(struct table *table, const char *title, const struct selection *selection,
			const char *columns)
{
	char *first =
		format_string(selection->left_out ? "%s(+%zu)" : "%s", title, selection->left_out);

	table_add_columns(table, first);
	table_add_columns(table, columns);
	free(first);
}

static void finish_table(struct document *document, struct table *table,
			 struct selection *selection)
{
	if (table_rows(table) > 0)
		screen_table(&document->screen, table);
	table_deinit(table);
	free(selection->rows);
}

static void cell_rate(struct table *table, const struct traffic *traffic, uint64_t count)
{
	cell_text(table,
		  traffic->duration_ms ? short_number(traffic_rate(traffic, count)).text : NULL);
}

static uint64_t weigh_cpu(const struct traffic *traffic, size_t row)
{
	struct cpu_load load = traffic_cpu_load(traffic, row);

	return load.known ? cpu_weight(&load) + 1 : 0;
}

static void add_cpus(struct document *document, const struct traffic *traffic, size_t most)
{
	struct selection cpus =
		select_rows(document, traffic, traffic->cpus->labels.count, weigh_cpu, most);
	struct table table = { 0 };

	start_table(&table, "CPU", &cpus, "#USER% #SYSTEM% #IRQ% #SOFTIRQ% #IDLE%");
	for (size_t i = 0; i < cpus.count; i++) {
		size_t row = cpus.rows[i].row;
		struct cpu_load load = traffic_cpu_load(traffic, row);
		bool splits_interrupts = traffic->cpus->rows[row].count > CPU_SOFTIRQ;

		cell_text(&table, tally_string(&traffic->cpus->labels, row));
		cell_text(&table, fixed_point(load.user, 1).text);
		cell_text(&table, fixed_point(load.system, 1).text);
		cell_text(&table, splits_interrupts ? fixed_point(load.irq, 1).text : NULL);
		cell_text(&table, splits_interrupts ? fixed_point(load.softirq, 1).text : NULL);
		cell_text(&table, fixed_point(load.idle, 1).text);
	}
	finish_table(document, &table, &cpus);
}

static uint64_t weigh_interface(const struct traffic *traffic, size_t row)
{
	return grid_value(traffic->interfaces, row, RX_PACKETS) +
	       grid_value(traffic->interfaces, row, TX_PACKETS) + interface_drops(traffic, row) +
	       interface_errors(traffic, row);
}

static void add_interfaces(struct document *document, const struct traffic *traffic, size_t most)
{
	const struct grid *grid = traffic->interfaces;
	struct selection busiest =
		select_rows(document, traffic, grid->labels.count, weigh_interface, most);
	struct table table = { 0 };

	start_table(&table, "INTERFACE", &busiest,
		    "#RX-PKT/S #RX-BIT/S #TX-PKT/S #TX-BIT/S #DROP/S #ERR/S");
	for (size_t i = 0; i < busiest.count; i++) {
		size_t row = busiest.rows[i].row;

		cell_text(&table, tally_string(&grid->labels, row));
		cell_rate(&table, traffic, grid_value(grid, row, RX_PACKETS));
		cell_rate(&table, traffic, grid_value(grid, row, RX_BYTES) * 8);
		cell_rate(&table, traffic, grid_value(grid, row, TX_PACKETS));
		cell_rate(&table, traffic, grid_value(grid, row, TX_BYTES) * 8);
		cell_rate(&table, traffic, interface_drops(traffic, row));
		cell_rate(&table, traffic, interface_errors(traffic, row));
	}
	finish_table(document, &table, &busiest);
}

/* Devices come before timers of like rate: they are what a router's owner can move. */
static uint64_t weigh_interrupt(const struct traffic *traffic, size_t row)
{
	return grid_row_sum(traffic->interrupts, row) *
	       (is_device_interrupt(traffic, row) ? 10 : 1);
}

static void cell_spread(struct table *table, const struct grid *grid, size_t row)
{
	struct weighted *columns = allocate(grid->cpus.count, sizeof *columns);
	struct text spread = { 0 };

	for (size_t column = 0; column < grid->cpus.count; column++)
		columns[column] = (struct weighted){ column, grid_value(grid, row, column) };
	sort(columns, grid->cpus.count, sizeof *columns, compare_weights);
	for (size_t i = 0; i < grid->cpus.count && i < CPUS_PER_LINE && columns[i].weight > 0; i++)
		text_printf(&spread, "%s%s:%u%%", i ? " " : "",
			    tally_string(&grid->cpus, columns[i].row),
			    percent_of(columns[i].weight, grid_row_sum(grid, row)));
	cell_text(table, spread.bytes);
	text_deinit(&spread);
	free(columns);
}

static void add_interrupts(struct document *document, const struct traffic *traffic, size_t most)
{
	const struct grid *grid = traffic->interrupts;
	struct selection busiest =
		select_rows(document, traffic, grid->labels.count, weigh_interrupt, most);
	struct table table = { 0 };

	start_table(&table, "IRQ", &busiest, "#PER-S BY-CPU DEVICES");
	for (size_t i = 0; i < busiest.count; i++) {
		size_t row = busiest.rows[i].row;

		cell_text(&table, tally_string(&grid->labels, row));
		cell_rate(&table, traffic, grid_row_sum(grid, row));
		cell_spread(&table, grid, row);
		cell_printf(&table, "%s%s", is_shared_interrupt(traffic, row) ? "(shared) " : "",
			    interrupt_devices(grid, row));
	}
	finish_table(document, &table, &busiest);
}

static void add_summary(struct screen *screen, const struct traffic *traffic)
{
	struct text line = { 0 };

	if (traffic->has_softnet && traffic->duration_ms)
		text_printf(&line, "; softnet %s drops/s, %s squeezes/s",
			    short_number(traffic_rate(traffic, traffic->backlog_drops)).text,
			    short_number(traffic_rate(traffic, traffic->squeezes)).text);
	if (traffic->conntrack_max)
		text_printf(&line, "; conntrack %u%%",
			    percent_of(traffic->conntrack_count, traffic->conntrack_max));
	/* With hardly any packets, the kernel's time is not theirs. */
	if (traffic_rate(traffic, traffic->packets) >= 10 && traffic->kernel_ms)
		text_printf(
			&line, "; kernel %s us/packet",
			fixed_point(scale(traffic->kernel_ms, 10000, traffic->packets), 1).text);
	if (line.length > 0)
		screen_paragraph(screen, line.bytes + 2, 0, 2, PLAIN);
	text_deinit(&line);
}

static void add_net_profile(struct screen *screen, const struct grid *slots)
{
	struct table table = { 0 };

	if (slots->labels.count == 0)
		return;
	table_add_columns(&table, "NET-PROFILE #HITS #HIGH #LOW");
	for (size_t row = 0; row < slots->labels.count; row++) {
		cell_text(&table, tally_string(&slots->labels, row));
		for (size_t column = 0; column <= SLOT_LOW; column++)
			cell_number(&table, grid_value(slots, row, column));
	}
	screen_table(screen, &table);
}

static void add_subsystems(struct document *document, size_t most)
{
	struct ranking subsystems, functions;
	struct selection selection = { 0 };
	struct table table = { 0 };
	uint64_t busy = busy_ticks(document->profile);
	size_t active;

	rank(&subsystems, document->profile, &(struct view){ .by = BY_SUBSYSTEM });
	rank(&functions, document->profile, &(struct view){ .by = BY_FUNCTION });
	active = subsystems.count - (busy < subsystems.ticks);
	selection.count = document_limit(document, active, most);
	selection.left_out = active - selection.count;
	start_table(&table, "SUBSYSTEM", &selection, "#BUSY% TOP-FUNCTIONS");
	for (const struct row *row = subsystems.rows; table_rows(&table) < selection.count; row++) {
		char *top;

		if (equal(row->label, SUBSYSTEM_IDLE))
			continue;
		top = top_functions_of(&functions, row->label);
		cell_text(&table, row->label);
		cell_percent(&table, row->ticks, busy, 1);
		cell_text(&table, top);
		free(top);
	}
	finish_table(document, &table, &selection);
	ranking_deinit(&subsystems);
	ranking_deinit(&functions);
}

static void add_findings(struct screen *screen, const struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = &findings->list[i];
		char *claim =
			format_string("%zu. %s: %s.", i + 1, finding->title, finding->evidence);
		char *advice = format_string("Try: %s.", finding->advice);

		screen_paragraph(screen, claim, 0, 3, finding->is_alarm ? ALARM : CALM);
		screen_paragraph(screen, advice, 3, 0, PLAIN);
		free(claim);
		free(advice);
	}
}

void screen_triage(struct document *document, const struct traffic *traffic)
{
	size_t rows = MOST_ROWS;

	/* The findings and the notes are never cut. The tables get what room is left. */
	do {
		text_truncate(&document->screen.text, 0);
		add_cpus(document, traffic, rows);
		add_interfaces(document, traffic, rows);
		add_interrupts(document, traffic, rows / 2);
		add_summary(&document->screen, traffic);
		add_net_profile(&document->screen, traffic->net_profile);
		add_subsystems(document, rows);
		screen_blank_line(&document->screen);
		add_findings(&document->screen, document->findings);
	} while (document_height(document) > SCREEN_LINES && --rows >= FEWEST_ROWS);
}
