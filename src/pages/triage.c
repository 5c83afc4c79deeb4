/* All that triage measured, as tables for programs and for the HTML page. */
#include <stdlib.h>

#include "analysis/notes.h"
#include "base/parse.h"
#include "pages/pages.h"

#define TOP_FUNCTIONS 3

char *top_functions_of(const struct ranking *functions, const char *subsystem)
{
	struct text names = { 0 };

	for (size_t i = 0, shown = 0; i < functions->count && shown < TOP_FUNCTIONS; i++) {
		const struct function *function = functions->rows[i].function;

		if (function->ticks > 0 && equal(function->subsystem, subsystem))
			text_printf(&names, "%s%s", shown++ ? ", " : "", function->name);
	}
	return text_release(&names);
}

static void cell_rate(struct table *table, const struct traffic *traffic, uint64_t count)
{
	cell_text(table, traffic->duration_ms
				 ? fixed_point(scale(count, 100000, traffic->duration_ms), 2).text
				 : NULL);
}

static void add_findings(struct document *document)
{
	struct table *table =
		document_add_table(document, "findings", "id ?alarm title evidence advice");

	for (size_t i = 0; i < document->findings->count; i++) {
		const struct finding *finding = &document->findings->list[i];

		cell_text(table, finding->id);
		cell_boolean(table, finding->is_alarm);
		cell_text(table, finding->title);
		cell_text(table, finding->evidence);
		cell_text(table, finding->advice);
	}
}

static void add_subsystems(struct document *document)
{
	struct table *table =
		document_add_table(document, "subsystems", "subsystem #ticks #percent top");
	struct ranking subsystems, functions;

	rank(&subsystems, document->profile, &(struct view){ .by = BY_SUBSYSTEM });
	rank(&functions, document->profile, &(struct view){ .by = BY_FUNCTION });
	for (size_t i = 0; i < subsystems.count; i++) {
		char *top = top_functions_of(&functions, subsystems.rows[i].label);

		cell_text(table, subsystems.rows[i].label);
		cell_number(table, subsystems.rows[i].ticks);
		cell_percent(table, subsystems.rows[i].ticks, document->profile->total, 2);
		cell_text(table, top);
		free(top);
	}
	ranking_deinit(&subsystems);
	ranking_deinit(&functions);
}

static void cell_cpu(struct table *table, const char *label)
{
	uint64_t cpu = 0;
	bool is_number = parse_decimal(label, &cpu);

	cell_number_if(table, is_number, cpu);
}

static void add_cpus(struct document *document, const struct traffic *traffic)
{
	struct table *table = document_add_table(document, "cpus",
						 "#cpu #user #system #irq #softirq #idle #steal");

	for (size_t row = 0; row < traffic->cpus->labels.count; row++) {
		struct cpu_load load = traffic_cpu_load(traffic, row);
		const unsigned shares[] = { load.user,    load.system, load.irq,
					    load.softirq, load.idle,   load.steal };
		const size_t columns[] = { CPU_USER,    CPU_SYSTEM, CPU_IRQ,
					   CPU_SOFTIRQ, CPU_IDLE,   CPU_STEAL };

		cell_cpu(table, tally_string(&traffic->cpus->labels, row));
		for (size_t i = 0; i < COUNT_OF(shares); i++)
			cell_text(table, load.known && columns[i] < traffic->cpus->rows[row].count
						 ? fixed_point(shares[i], 1).text
						 : NULL);
	}
}

static void add_interfaces(struct document *document, const struct traffic *traffic)
{
	static const size_t columns[] = { RX_PACKETS, TX_PACKETS, RX_BYTES,  TX_BYTES,
					  RX_DROPS,   TX_DROPS,   RX_ERRORS, TX_ERRORS };
	struct table *table =
		document_add_table(document, "interfaces",
				   "interface #rx_packets #tx_packets #rx_bits #tx_bits #rx_drops "
				   "#tx_drops #rx_errors #tx_errors");

	for (size_t row = 0; row < traffic->interfaces->labels.count; row++) {
		cell_text(table, tally_string(&traffic->interfaces->labels, row));
		for (size_t i = 0; i < COUNT_OF(columns); i++)
			cell_rate(table, traffic,
				  grid_value(traffic->interfaces, row, columns[i]) *
					  (columns[i] % TX_BYTES == RX_BYTES ? 8 : 1));
	}
}

/* A row for each line and CPU that had any. */
static void add_per_cpu_rates(struct table *table, const struct traffic *traffic,
			      const struct grid *grid)
{
	for (size_t row = 0; row < grid->labels.count; row++) {
		for (size_t column = 0; column < grid->rows[row].count && column < grid->cpus.count;
		     column++) {
			if (grid_value(grid, row, column) == 0)
				continue;
			cell_text(table, tally_string(&grid->labels, row));
			cell_cpu(table, tally_string(&grid->cpus, column));
			cell_rate(table, traffic, grid_value(grid, row, column));
			if (grid == traffic->interrupts) {
				cell_text(table, interrupt_devices(grid, row));
				cell_boolean(table, is_shared_interrupt(traffic, row));
			}
		}
	}
}

static void add_softnet(struct document *document, const struct traffic *traffic)
{
	struct table *table =
		document_add_table(document, "softnet", "#cpu #processed #drops #squeezes");

	for (size_t row = 0; row < traffic->softnet->labels.count; row++) {
		cell_cpu(table, tally_string(&traffic->softnet->labels, row));
		for (size_t column = 0; column <= SOFTNET_SQUEEZED; column++)
			cell_rate(table, traffic, grid_value(traffic->softnet, row, column));
	}
}

static void add_net_profile(struct document *document, const struct grid *slots)
{
	struct table *table = document_add_table(document, "net_profile",
						 "slot #hits #high #low #irq_high #irq_low");

	for (size_t row = 0; row < slots->labels.count; row++) {
		cell_text(table, tally_string(&slots->labels, row));
		for (size_t column = 0; column <= SLOT_IRQ_LOW; column++)
			cell_number(table, grid_value(slots, row, column));
	}
}

static void add_data(struct document *document, const struct traffic *traffic)
{
	struct table *facts = document_fact(document, "#packets_per_second");

	if (traffic->interfaces->labels.count > 0)
		cell_rate(facts, traffic, traffic->packets);
	else
		cell_text(facts, NULL);
	cell_number_if(document_fact(document, "#kernel_ns_per_packet"),
		       traffic->packets && traffic->cpus->labels.count,
		       scale(traffic->kernel_ms, 1000000, traffic->packets));
	cell_number_if(document_fact(document, "#conntrack_count"), traffic->conntrack_max,
		       traffic->conntrack_count);
	cell_number_if(document_fact(document, "#conntrack_max"), traffic->conntrack_max,
		       traffic->conntrack_max);
	cell_number_if(document_fact(document, "#max_backlog"), traffic->max_backlog,
		       traffic->max_backlog);
	cell_number_if(document_fact(document, "#budget"), traffic->budget, traffic->budget);
	cell_text(document_fact(document, "clocksource"), traffic->clocksource);
	add_findings(document);
	add_subsystems(document);
	add_cpus(document, traffic);
	add_interfaces(document, traffic);
	add_per_cpu_rates(
		document_add_table(document, "interrupts", "line #cpu #rate devices ?shared"),
		traffic, traffic->interrupts);
	add_per_cpu_rates(document_add_table(document, "softirqs", "softirq #cpu #rate"), traffic,
			  traffic->softirqs);
	add_softnet(document, traffic);
	add_net_profile(document, traffic->net_profile);
}

void page_triage(struct document *document, const struct profile *profile,
		 const struct traffic *traffic, const struct findings *findings)
{
	document->title = "Router triage";
	document->profile = profile;
	document->findings = findings;
	describe_profile(document, profile, NULL);
	add_source_notes(&document->notes, profile);
	if (profile->facts.span == SPAN_CUMULATIVE && traffic->duration_ms)
		tally_intern(&document->notes,
			     "These are averages since boot. Give OLD NEW for a window.");
	if (profile->facts.kernel.mode > MODE_TIMER)
		tally_printf(&document->notes, "The subsystems count %s.",
			     meaning_of_counts(&profile->facts));
	if (document_is_for_screen(document))
		screen_triage(document, traffic);
	else
		add_data(document, traffic);
}
