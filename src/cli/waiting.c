#include "cli/waiting.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/files.h"

#define LONGEST_POLL_MS 60000
/* How long output may stand still once we have been asked to stop. */
#define PATIENCE_SECONDS 2

/* Handlers write to a pipe, so a signal cannot slip in just before poll(). Linux 2.4 has no
 * ppoll(). */
static int signal_pipe[2] = { -1, -1 };
static volatile sig_atomic_t stopped_by;

static enum wake wake_for(int number)
{
	switch (number) {
	case SIGCHLD:
		return WAKE_CHILD;
	case SIGWINCH:
	case SIGCONT:
		return WAKE_REDRAW;
	case SIGTSTP:
		return WAKE_SUSPEND;
	default:
		return WAKE_STOP;
	}
}

static void note_signal(int number)
{
	unsigned char wake = (unsigned char)wake_for(number);
	int saved = errno;

	if (wake == WAKE_STOP && !stopped_by)
		alarm(PATIENCE_SECONDS);
	if (wake == WAKE_STOP)
		stopped_by = number;
	if (write(signal_pipe[1], &wake, 1) < 0)
		errno = saved;
}

static void lose_patience(int number)
{
	(void)number;
	writes_give_up = 1;
	alarm(PATIENCE_SECONDS);
}

static void set_handler(int number, void (*handler)(int), int flags)
{
	struct sigaction action = { .sa_flags = flags };

	action.sa_handler = handler;
	sigemptyset(&action.sa_mask);
	sigaction(number, &action, NULL);
}

void catch_signal(int number)
{
	set_handler(number, note_signal, SA_RESTART);
}

bool catch_signals(struct error *error)
{
	if (signal_pipe[0] >= 0)
		return true;
	if (!open_pipe(signal_pipe))
		return fail_errno(error, "a pipe", "create");
	fcntl(signal_pipe[1], F_SETFL, O_NONBLOCK);
	/* Unlike the others, it interrupts a write or an open that is blocked. */
	set_handler(SIGALRM, lose_patience, 0);
	catch_signal(SIGINT);
	catch_signal(SIGTERM);
	/* Under nohup it stays ignored. */
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
		catch_signal(SIGHUP);
	return true;
}

int stop_signal(void)
{
	return stopped_by;
}

enum wake wait_until(uint64_t deadline_ms, struct meter *meter, int keyboard)
{
	for (;;) {
		struct read_by due = meter_tend(meter);
		struct pollfd watched[] = { { signal_pipe[0], POLLIN, 0 },
					    { keyboard, POLLIN, 0 },
					    { due.descriptor, POLLIN, 0 } };
		uint64_t pause = min_u64(due.ms, LONGEST_POLL_MS), now = steady_ms();
		unsigned char wake;

		poll(watched, COUNT_OF(watched),
		     (int)min_u64(pause, deadline_ms - min_u64(deadline_ms, now)));
		if (watched[0].revents && read(signal_pipe[0], &wake, 1) == 1)
			return (enum wake)wake;
		if (watched[1].revents)
			return WAKE_KEY;
		if (steady_ms() >= deadline_ms)
			return WAKE_DEADLINE;
	}
}
