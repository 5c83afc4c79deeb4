/* Shows a table of triage. triage_cpus.c and triage_packets.c define them. */
#ifndef KTICKS_PAGES_TRIAGE_TABLES_H
#define KTICKS_PAGES_TRIAGE_TABLES_H

#include "analysis/rank.h"
#include "document/document.h"
#include "triage/findings.h"

/* What the rows are made from. */
struct material {
	const struct findings *findings;
	const struct traffic *traffic;
	const struct grid *grid; /* of the table's counter */
	struct ranking subsystems, functions;
	uint64_t busy_ticks;
};

struct triage_table;

extern const struct triage_table subsystem_table, cpu_table, interface_table, interrupt_table,
	softirq_table, softnet_table, net_profile_table, loss_table, process_table, qdisc_table,
	drop_site_table, capacity_table;

/* From the document's findings. */
void material_init(struct material *material, const struct document *document);
void material_deinit(struct material *material);
/* Data has every row, and a page those that have any weight. A screen
 * has the `most` that weigh most, and without -n no table that has nothing to say. */
void add_triage_table(struct document *document, struct material *material,
		      const struct triage_table *kind, size_t most);

#endif
