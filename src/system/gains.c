#include "system/gains.h"

#include "system/tasks.h"

#define WRAP (UINT64_C(1) << 32)
/* No machine whose counters have 32 bits counts events faster than this. */
#define MOST_PER_MS 3000
enum { SMALLEST_FRAME = 28, LARGEST_FRAME = 1522 };

static uint64_t now_of(const struct movement *movement)
{
	return grid_row_value(movement->now, movement->column);
}

static uint64_t then_of(const struct movement *movement)
{
	return grid_row_value(movement->then, movement->old_column);
}

/* A fall is a wrap only if the counter could have got there in the time. */
static bool has_restarted(uint64_t now, uint64_t then, uint64_t elapsed_ms)
{
	uint64_t most = elapsed_ms ? min_u64(elapsed_ms * MOST_PER_MS, WRAP / 2) : WRAP / 2;

	return now < then && (then >= WRAP || (uint32_t)(now - then) >= most);
}

uint64_t gain_of_counter(const struct movement *movement)
{
	uint64_t now = now_of(movement), then = then_of(movement);

	if (now >= then)
		return now - then;
	return has_restarted(now, then, movement->elapsed_ms) ? now : (uint32_t)(now - then);
}

uint64_t gain_of_statistic(const struct movement *movement)
{
	return has_restarted(now_of(movement), then_of(movement), movement->elapsed_ms)
		       ? 0
		       : gain_of_counter(movement);
}

/* CPU times are never restarted, but some can slip back. Only the oldest columns can wrap. */
uint64_t gain_of_cpu_time(const struct movement *movement)
{
	if (movement->now->count > CPU_IOWAIT && now_of(movement) < then_of(movement))
		return 0;
	return gain_of_statistic(movement);
}

uint64_t gain_of_task(const struct movement *movement)
{
	return have_same_start(movement->now, movement->then) ? gain_of_counter(movement)
							      : now_of(movement);
}

static bool has_fallen(const struct movement *movement, size_t column)
{
	return grid_row_value(movement->now, column) < grid_row_value(movement->then, column);
}

/* Its counters start again all at once, as when PPP reconnects, whereas each wraps by itself. */
static bool interface_has_restarted(const struct movement *movement)
{
	bool is_wide = false;

	for (size_t column = 0; column < movement->then->count; column++)
		is_wide |= movement->then->values[column] >= WRAP;
	for (size_t packets = RX_PACKETS; packets <= TX_PACKETS; packets += TX_BYTES)
		if (has_restarted(grid_row_value(movement->now, packets),
				  grid_row_value(movement->then, packets), movement->elapsed_ms) ||
		    (is_wide &&
		     (has_fallen(movement, packets) || has_fallen(movement, packets - 1))))
			return true;
	return has_fallen(movement, RX_PACKETS) && has_fallen(movement, TX_PACKETS);
}

static uint64_t gain_of_bytes(const struct movement *movement)
{
	struct movement of_packets = *movement;
	uint64_t now = now_of(movement), then = then_of(movement), packets;
	uint64_t gain = now >= then ? now - then : (uint32_t)(now - then);
	bool is_narrow;

	of_packets.column = of_packets.old_column = movement->column + 1;
	packets = gain_of_counter(&of_packets);
	is_narrow = now < WRAP && (now < then || now / SMALLEST_FRAME < now_of(&of_packets) ||
				   gain / SMALLEST_FRAME < packets);
	return is_narrow && packets >= (gain + WRAP) / LARGEST_FRAME ? 0 : gain;
}

uint64_t gain_of_interface(const struct movement *movement)
{
	if (interface_has_restarted(movement))
		return now_of(movement);
	return movement->column % TX_BYTES == RX_BYTES ? gain_of_bytes(movement)
						       : gain_of_statistic(movement);
}
