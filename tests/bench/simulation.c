/*
 * Linked into kticks with --wrap, this makes a mirror pass for a running machine whose clock leaps
 * over every wait. Before each minute ends, it writes a byte to standard output and waits for one
 * on standard input, so that week.py can bring the mirror up to date.
 */
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define MINUTE_MS 60000
#define FIRST_SECOND 1767225600 /* 2026-01-01 00:00 UTC */

int __real_poll(struct pollfd *watched, nfds_t count, int timeout_ms);
ssize_t __real_read(int descriptor, void *bytes, size_t length);
ssize_t __wrap_read(int descriptor, void *bytes, size_t length);
int __wrap_poll(struct pollfd *watched, nfds_t count, int timeout_ms);
int __wrap_clock_gettime(clockid_t clock, struct timespec *time);
bool __wrap_is_live_root(const char *root);

static uint64_t now_ms;

int __wrap_poll(struct pollfd *watched, nfds_t count, int timeout_ms)
{
	uint64_t minute = now_ms / MINUTE_MS;
	char byte = '.';

	now_ms += (uint64_t)timeout_ms;
	if (now_ms / MINUTE_MS > minute &&
	    (write(STDOUT_FILENO, &byte, 1) != 1 || read(STDIN_FILENO, &byte, 1) != 1))
		exit(EXIT_FAILURE);
	return __real_poll(watched, count, 0);
}

/* Like kticks.ko, a file gives whole lines. */
ssize_t __wrap_read(int descriptor, void *bytes, size_t length)
{
	ssize_t count = __real_read(descriptor, bytes, length), whole = count;

	while (whole > 0 && ((char *)bytes)[whole - 1] != '\n')
		whole--;
	return whole > 0 && lseek(descriptor, whole - count, SEEK_CUR) >= 0 ? whole : count;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
	time->tv_sec =
		(time_t)(now_ms / 1000) + (clock == CLOCK_REALTIME ? FIRST_SECOND : MINUTE_MS);
	time->tv_nsec = (long)(now_ms % 1000) * 1000000;
	return 0;
}

bool __wrap_is_live_root(const char *root)
{
	(void)root;
	return true;
}
