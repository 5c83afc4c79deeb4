/* How a table of triage is defined, and the cells that several of them have. */
#ifndef KTICKS_PAGES_TRIAGE_ROWS_H
#define KTICKS_PAGES_TRIAGE_ROWS_H

#include "pages/triage_tables.h"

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
	struct value capacity, delay;
	struct value hits, high, low, irq_high, irq_low;
};

#define AT(member) offsetof(struct cells, member)

struct weighted {
	size_t index;
	uint64_t weight;
};

/* Of two struct weighted: the heavier first, and equal ones by index. */
int compare_weights(const void *left, const void *right);

/* From the table's grid. */
struct value label_at(const struct material *material, size_t row);
struct value count_at(const struct material *material, size_t row, size_t column);
struct value rate_at(const struct material *material, size_t row, size_t column);

struct value rate_in_span(const struct material *material, uint64_t count);
/* Empty if the label is no number. */
struct value number_in(const char *label);

#endif
