#include "base/clock.h"

#include <stdio.h>
#include <string.h>
#include <sys/times.h>
#include <time.h>

#include "base/parse.h"

#define HALF_HOUR_MS UINT64_C(1800000)

static uint64_t to_ms(const struct timespec *time)
{
	return (uint64_t)time->tv_sec * 1000 + (uint64_t)time->tv_nsec / 1000000;
}

/* Linux 2.4 has only times(), which wraps at 32 bits. */
static uint64_t jiffies_ms(void)
{
	static uint64_t jiffies;
	struct tms unused;

	jiffies += (uint32_t)((uint32_t)times(&unused) - (uint32_t)jiffies);
	return jiffies * USER_HZ_MS;
}

uint64_t steady_ms(void)
{
	struct timespec now;

	return clock_gettime(CLOCK_MONOTONIC, &now) == 0 ? to_ms(&now) : jiffies_ms();
}

struct own_time own_time(void)
{
	struct tms spent = { 0 };

	times(&spent);
	return (struct own_time){ (uint64_t)spent.tms_utime * USER_HZ_MS,
				  (uint64_t)spent.tms_stime * USER_HZ_MS };
}

struct own_time own_time_between(struct own_time earlier, struct own_time later)
{
	return (struct own_time){ later.user_ms - earlier.user_ms,
				  later.kernel_ms - earlier.kernel_ms };
}

uint64_t wall_ms(void)
{
	struct timespec now;

	return clock_gettime(CLOCK_REALTIME, &now) == 0 && now.tv_sec >= 0 ? to_ms(&now) : 0;
}

static struct tm split_time(uint64_t wall, bool utc)
{
	time_t seconds = (time_t)(wall / 1000);
	struct tm parts = { 0 };

	(utc ? gmtime_r : localtime_r)(&seconds, &parts);
	return parts;
}

static struct short_text format_time(uint64_t wall, bool utc)
{
	struct tm parts = split_time(wall, utc);
	struct short_text digits;

	snprintf(digits.text, sizeof digits.text,
		 utc ? "%04d-%02d-%02dT%02d:%02d:%02d.%03uZ" : "%04d-%02d-%02d %02d:%02d:%02d",
		 (uint16_t)(parts.tm_year + 1900), (uint8_t)(parts.tm_mon + 1),
		 (uint8_t)parts.tm_mday, (uint8_t)parts.tm_hour, (uint8_t)parts.tm_min,
		 (uint8_t)parts.tm_sec, (unsigned)(wall % 1000));
	return digits;
}

struct short_text local_time(uint64_t wall)
{
	return format_time(wall, false);
}

struct short_text local_span(uint64_t start_wall, uint64_t end_wall)
{
	struct short_text start = local_time(start_wall), end = local_time(end_wall), both;
	size_t date = strcspn(start.text, " ") + 1;

	snprintf(both.text, sizeof both.text, "%.20s to %.20s", start.text,
		 end.text + (strncmp(start.text, end.text, date) == 0 ? date : 0));
	return both;
}

long zone_offset_seconds(uint64_t wall)
{
	return split_time(wall, false).tm_gmtoff;
}

struct short_text zone_name(uint64_t wall)
{
	struct tm parts = split_time(wall, false);
	uint16_t minutes =
		(uint16_t)((parts.tm_gmtoff < 0 ? -parts.tm_gmtoff : parts.tm_gmtoff) / 60);
	struct short_text digits = { "UTC" };

	if (parts.tm_gmtoff != 0)
		snprintf(digits.text, sizeof digits.text, "%.10s (UTC%c%02u:%02u)",
			 parts.tm_zone ? parts.tm_zone : "", parts.tm_gmtoff < 0 ? '-' : '+',
			 minutes / 60U, minutes % 60U);
	return digits;
}

struct short_text utc_time(uint64_t wall)
{
	return format_time(wall, true);
}

struct short_text rough_duration(uint64_t milliseconds)
{
	uint64_t seconds = scale(milliseconds, 1, 1000);
	uint32_t unit = seconds >= 172800 ? 86400
			: seconds >= 7200 ? 3600
			: seconds >= 120  ? 60
					  : 1;
	struct short_text words = { "a moment" };

	if (seconds > 0)
		snprintf(words.text, sizeof words.text, "%" PRIu64 " %s%s", scale(seconds, 1, unit),
			 unit == 1      ? "second"
			 : unit == 60   ? "minute"
			 : unit == 3600 ? "hour"
					: "day",
			 seconds == 1 ? "" : "s");
	return words;
}

/* Reads `lead` (unless it is NUL) and then a number up to `most`. */
static bool scan_field(const char **cursor, char lead, int most, int *field)
{
	uint64_t value;

	if (lead && *(*cursor)++ != lead)
		return false;
	if (!scan_decimal(cursor, &value) || value > (uint64_t)most)
		return false;
	*field = (int)value;
	return true;
}

static bool scan_time_of_day(const char **cursor, struct tm *parts, uint64_t *milliseconds)
{
	*milliseconds = 0;
	parts->tm_sec = 0;
	if (!scan_field(cursor, '\0', 23, &parts->tm_hour) ||
	    !scan_field(cursor, ':', 59, &parts->tm_min))
		return false;
	if (**cursor != ':')
		return true;
	++*cursor;
	return scan_thousandths(cursor, milliseconds) && *milliseconds < 61000;
}

static bool scan_date(const char **cursor, struct tm *parts)
{
	int year, month;
	struct tm same_day;

	if (!scan_field(cursor, '\0', 9999, &year) || !scan_field(cursor, '-', 12, &month) ||
	    year < 1970 || month < 1 || !scan_field(cursor, '-', 31, &parts->tm_mday))
		return false;
	parts->tm_year = year - 1900;
	parts->tm_mon = month - 1;
	/* A day that the month does not have becomes one of its neighbour's. */
	same_day = *parts;
	timegm(&same_day);
	return same_day.tm_mday == parts->tm_mday;
}

/* `zone` is "", "Z" or "+01:00". */
static bool to_wall(struct tm parts, uint64_t milliseconds, const char *zone, uint64_t *wall)
{
	int sign = *zone == '-' ? -1 : 1, hours = 0, minutes = 0;
	int64_t seconds;

	parts.tm_isdst = -1;
	if (*zone == '\0') {
		seconds = mktime(&parts);
	} else if (equal(zone, "Z") || (scan_field(&zone, sign < 0 ? '-' : '+', 23, &hours) &&
					scan_field(&zone, ':', 59, &minutes) && *zone == '\0')) {
		seconds = timegm(&parts) - (int64_t)sign * (hours * 60 + minutes) * 60;
	} else {
		return false;
	}
	*wall = seconds < 0 ? 0 : (uint64_t)seconds * 1000 + milliseconds;
	return true;
}

bool is_time_of_day(const char *word)
{
	return is_digit(*word) && word[strspn(word, "0123456789")] == ':';
}

uint64_t other_occurrence(uint64_t wall)
{
	/* Zones turn their clocks back by half an hour, one hour or two. */
	for (uint64_t shift = HALF_HOUR_MS; shift <= 4 * HALF_HOUR_MS; shift *= 2) {
		if (equal(local_time(wall).text, local_time(wall + shift).text))
			return wall + shift;
		if (wall > shift && equal(local_time(wall).text, local_time(wall - shift).text))
			return wall - shift;
	}
	return 0;
}

/* Days are counted on the calendar, since not all have 24 hours. */
static bool time_on_day(const char *word, uint64_t near, int days_later, uint64_t *wall)
{
	struct tm parts = split_time(near, false);
	uint64_t milliseconds;

	parts.tm_mday += days_later;
	return scan_time_of_day(&word, &parts, &milliseconds) && *word == '\0' &&
	       to_wall(parts, milliseconds, "", wall);
}

bool find_time_of_day(const char *word, uint64_t near, uint64_t *last, uint64_t *next)
{
	*last = 0;
	*next = UINT64_MAX;
	for (int day = -1; day <= 1; day++) {
		uint64_t times[2];

		if (!time_on_day(word, near, day, &times[0]))
			return false;
		times[1] = other_occurrence(times[0]);
		for (size_t i = 0; i < COUNT_OF(times); i++) {
			if (times[i] <= near)
				*last = max_u64(*last, times[i]);
			else
				*next = min_u64(*next, times[i]);
		}
	}
	return true;
}

bool is_local_time(const char *word)
{
	const char *time = strchr(word, ':');

	return time && !strpbrk(time, "Z+-");
}

/* A bare number could be a year, an hour or an age, so the unit is required. */
bool parse_age(const char *word, uint64_t *milliseconds)
{
	return *word && !is_digit(word[strlen(word) - 1]) && parse_duration(word, milliseconds);
}

bool parse_time(const char *word, uint64_t latest, uint64_t *wall)
{
	struct tm parts = { 0 };
	uint64_t milliseconds = 0;

	if (*word == '@')
		return parse_thousandths(word + 1, wall);
	if (is_time_of_day(word))
		return find_time_of_day(word, latest, wall, &milliseconds);
	if (parse_age(word, &milliseconds)) {
		*wall = latest - min_u64(latest, milliseconds);
		return true;
	}
	milliseconds = 0;
	if (!scan_date(&word, &parts))
		return false;
	if (*word == ' ' || *word == 'T') {
		word++;
		if (!scan_time_of_day(&word, &parts, &milliseconds))
			return false;
	}
	return to_wall(parts, milliseconds, word, wall);
}
