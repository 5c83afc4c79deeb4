/* The stations and channels of the radios, through nl80211. */
#ifndef KTICKS_SYSTEM_WIFI_H
#define KTICKS_SYSTEM_WIFI_H

#include "system/counters.h"
#include "system/netlink.h"

/* A station's label is INTERFACE/ADDRESS. These are its numbers; "sent" is to the station, and
 * times are in microseconds. */
enum {
	STATION_RECEIVED_BYTES,
	STATION_SENT_BYTES,
	STATION_SENT,
	STATION_RETRIES,
	STATION_FAILURES,
	STATION_RECEIVING,
	STATION_SENDING,
	STATION_DROPS,
	STATION_COLUMNS
};
/* These are the words of its description. Rates are in 100 kbit/s, and the signal in -dBm. */
enum {
	STATION_SENDING_RATE,
	STATION_RECEIVING_RATE,
	STATION_SIGNAL,
	STATION_BACKLOG_BYTES,
	STATION_WORDS
};

/* The channel's label is INTERFACE and this, and its description its frequency. Its numbers are
 * milliseconds. */
#define CHANNEL_ROW "/channel"
enum { CHANNEL_TIME, CHANNEL_BUSY, CHANNEL_SENDING };

struct radio_reading {
	struct grid *grid;
	const char *interface;
};

/* Its context is a struct radio_reading. It takes a station, or the survey of a channel. */
netlink_reader read_radio;
counter_gatherer gather_stations;

#endif
