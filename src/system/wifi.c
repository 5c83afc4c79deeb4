#include "system/wifi.h"

#include <net/if.h>
#include <stdlib.h>

#include "system/kernel_files.h"

enum { CONTROLLER = 16, GET_FAMILY = 3, FAMILY_ID = 1, FAMILY_NAME = 2, GENERIC_HEADER_BYTES = 4 };
/* These have the names of linux/nl80211.h, without its prefix. */
enum { CMD_GET_STATION = 17, CMD_GET_SURVEY = 50 };
enum { ATTR_IFINDEX = 3, ATTR_MAC = 6, ATTR_STA_INFO = 21, ATTR_SURVEY_INFO = 84 };
enum {
	STA_INFO_RX_BYTES = 2,
	STA_INFO_TX_BYTES = 3,
	STA_INFO_SIGNAL = 7,
	STA_INFO_TX_BITRATE = 8,
	STA_INFO_TX_PACKETS = 10,
	STA_INFO_TX_RETRIES = 11,
	STA_INFO_TX_FAILED = 12,
	STA_INFO_RX_BITRATE = 14,
	STA_INFO_RX_BYTES64 = 23,
	STA_INFO_TX_BYTES64 = 24,
	STA_INFO_TID_STATS = 31,
	STA_INFO_RX_DURATION = 32,
	STA_INFO_TX_DURATION = 39
};
enum {
	RATE_INFO_BITRATE = 1,
	RATE_INFO_BITRATE32 = 5,
	TID_STATS_TXQ_STATS = 6,
	TXQ_STATS_BACKLOG_BYTES = 1,
	TXQ_STATS_DROPS = 4
};
enum {
	SURVEY_INFO_FREQUENCY = 1,
	SURVEY_INFO_IN_USE = 3,
	SURVEY_INFO_TIME = 4,
	SURVEY_INFO_TIME_BUSY = 5,
	SURVEY_INFO_TIME_TX = 8
};

/* A command with one attribute. */
struct command {
	uint8_t number, version, unused[2];
	uint16_t length, type;
	union {
		uint32_t interface;
		char name[8];
	} value;
};

/* Newer kernels give some numbers a second time, with more bits. */
static uint64_t wider_of(struct bytes run, int narrow, int wide)
{
	return max_u64(number_in_attribute(run, narrow), number_in_attribute(run, wide));
}

static uint64_t rate_in(struct bytes info, int type)
{
	return wider_of(attribute_in(info, type), RATE_INFO_BITRATE, RATE_INFO_BITRATE32);
}

static void add_station(const struct radio_reading *reading, const unsigned char *address,
			struct bytes info)
{
	static const uint8_t counts[STATION_DROPS][2] = {
		{ STA_INFO_RX_BYTES, STA_INFO_RX_BYTES64 },
		{ STA_INFO_TX_BYTES, STA_INFO_TX_BYTES64 },
		{ STA_INFO_TX_PACKETS },
		{ STA_INFO_TX_RETRIES },
		{ STA_INFO_TX_FAILED },
		{ STA_INFO_RX_DURATION },
		{ STA_INFO_TX_DURATION }
	};
	uint64_t numbers[STATION_COLUMNS] = { 0 }, backlog = 0;
	struct bytes queues = attribute_in(info, STA_INFO_TID_STATS), queue;
	struct text label = { 0 };

	for (size_t i = 0; i < COUNT_OF(counts); i++)
		numbers[i] = wider_of(info, counts[i][0], counts[i][1]);
	while (next_attribute(&queues, &queue) >= 0) {
		queue = attribute_in(queue, TID_STATS_TXQ_STATS);
		numbers[STATION_DROPS] += number_in_attribute(queue, TXQ_STATS_DROPS);
		backlog += number_in_attribute(queue, TXQ_STATS_BACKLOG_BYTES);
	}
	text_add(&label, reading->interface);
	for (size_t i = 0; i < 6; i++)
		text_printf(&label, "%c%02x", i ? ':' : '/', address[i]);
	grid_add_numbers(reading->grid, label.bytes, numbers, STATION_COLUMNS,
			 format_string("%" PRIu64 " %" PRIu64 " %u %" PRIu64,
				       rate_in(info, STA_INFO_TX_BITRATE),
				       rate_in(info, STA_INFO_RX_BITRATE),
				       (uint8_t)-number_in_attribute(info, STA_INFO_SIGNAL),
				       backlog));
	text_deinit(&label);
}

static void add_channel(const struct radio_reading *reading, struct bytes survey)
{
	char *label = format_string("%s" CHANNEL_ROW, reading->interface);
	uint64_t frequency = number_in_attribute(survey, SURVEY_INFO_FREQUENCY);
	uint64_t times[] = { number_in_attribute(survey, SURVEY_INFO_TIME),
			     number_in_attribute(survey, SURVEY_INFO_TIME_BUSY),
			     number_in_attribute(survey, SURVEY_INFO_TIME_TX) };

	grid_add_numbers(reading->grid, label, times, COUNT_OF(times),
			 format_string("%" PRIu64, frequency));
	free(label);
}

void read_radio(void *reading, struct bytes message)
{
	struct bytes run = bytes_after(message, GENERIC_HEADER_BYTES);
	struct bytes address = attribute_in(run, ATTR_MAC),
		     survey = attribute_in(run, ATTR_SURVEY_INFO);

	if (address.length == 6)
		add_station(reading, address.start, attribute_in(run, ATTR_STA_INFO));
	else if (attribute_in(survey, SURVEY_INFO_IN_USE).start)
		add_channel(reading, survey);
}

static void read_family(void *family, struct bytes message)
{
	*(uint16_t *)family = (uint16_t)number_in_attribute(
		bytes_after(message, GENERIC_HEADER_BYTES), FAMILY_ID);
}

static void ask(uint16_t family, const struct command *command, netlink_reader *read, void *context)
{
	netlink_ask(&(struct netlink_request){ GENERIC, family, family != CONTROLLER, command,
					       GENERIC_HEADER_BYTES + (size_t)command->length },
		    read, context);
}

void gather_stations(struct grid *grid, const char *root, const struct counters *before)
{
	static const struct command get_family = { GET_FAMILY, 1, .length = 12, .type = FAMILY_NAME,
						   .value.name = "nl80211" };
	const struct grid *links = &before->grids[COUNTER_LINKS];
	uint16_t family = 0;

	for (size_t row = 0; row < links->labels.count; row++) {
		struct radio_reading reading = { grid, tally_string(&links->labels, row) };
		struct command command = { CMD_GET_STATION, .length = 8, .type = ATTR_IFINDEX };

		/* Asking for the family where there is no radio would load its module. */
		if (!link_has(root, reading.interface, "phy80211") || !is_live_root(root))
			continue;
		if (!family)
			ask(CONTROLLER, &get_family, read_family, &family);
		command.value.interface = if_nametoindex(reading.interface);
		grid_add_number(grid, PRESENCE_ROW, 0, NULL);
		ask(family, &command, read_radio, &reading);
		command.number = CMD_GET_SURVEY;
		ask(family, &command, read_radio, &reading);
	}
}
