/* Any counter file as labelled rows of numbers. A zeroed struct is empty. */
#ifndef KTICKS_SYSTEM_GRID_H
#define KTICKS_SYSTEM_GRID_H

#include "base/tally.h"
#include "system/moment.h"

/* The columns of each file, whatever its age. Missing ones read as 0. */
enum { CPU_USER, CPU_NICE, CPU_SYSTEM, CPU_IDLE, CPU_IOWAIT, CPU_IRQ, CPU_SOFTIRQ, CPU_STEAL };
enum {
	RX_BYTES,
	RX_PACKETS,
	RX_ERRORS,
	RX_DROPS,
	RX_FIFO,
	TX_BYTES = 8,
	TX_PACKETS,
	TX_ERRORS,
	TX_DROPS,
};
enum { SOFTNET_PROCESSED, SOFTNET_DROPPED, SOFTNET_SQUEEZED };
enum { SLOT_HITS, SLOT_HIGH, SLOT_LOW, SLOT_IRQ_HIGH, SLOT_IRQ_LOW };

struct grid_row {
	char *description; /* the text after the numbers */
	uint64_t *values;
	size_t count;
};

struct grid {
	enum counter_file file;
	struct tally labels; /* numbered as the rows; a CPU's label is its number */
	struct grid_row *rows;
	struct tally cpus; /* the label of each column, where columns are CPUs */
};

void grid_deinit(struct grid *grid);
/* Lines that are not understood are left out. A missing file gives no rows. */
void grid_parse(struct grid *grid, const struct moment *moment, enum counter_file file);
/*
 * What was counted between two moments; `start` is NULL for "since boot". Rows and CPUs
 * that only one end has are left out, because their counts may be older than the window.
 */
void grid_between(struct grid *grid, const struct moment *start, const struct moment *end,
		  enum counter_file file);

static inline uint64_t grid_value(const struct grid *grid, size_t row, size_t column)
{
	return column < grid->rows[row].count ? grid->rows[row].values[column] : 0;
}

uint64_t grid_row_sum(const struct grid *grid, size_t row);
uint64_t grid_column_sum(const struct grid *grid, size_t column);
/* "eth0, wlan0" from a row of /proc/interrupts, without the controller. Borrowed. */
const char *interrupt_devices(const struct grid *grid, size_t row);

#endif
