#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"

bool open_pipe(int ends[2])
{
	if (pipe(ends) != 0)
		return false;
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	return true;
}

static void redirect(int from, int to)
{
	if (from != INHERIT)
		dup2(from, to);
}

/* Runs in the child. A successful exec closes `report`; a failed one writes to it. */
static void become(char *const *arguments, const struct child_streams *streams, int report)
{
	int number;

	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
	redirect(streams->input, STDIN_FILENO);
	redirect(streams->output, STDOUT_FILENO);
	redirect(streams->errors, STDERR_FILENO);
	execvp(arguments[0], arguments);
	number = errno;
	write_all(report, &number, sizeof number);
	_exit(127);
}

bool child_start(pid_t *child, char *const *arguments, const struct child_streams *streams,
		 struct error *error)
{
	int report[2], number = 0;

	if (!open_pipe(report))
		return fail_errno(error, arguments[0], "run");
	*child = fork();
	if (*child == 0)
		become(arguments, streams, report[1]);
	if (*child < 0)
		number = errno;
	close(report[1]);
	if (*child > 0 && read_some(report[0], &number, sizeof number) > 0)
		child_wait(*child);
	close(report[0]);
	if (number == 0)
		return true;
	*child = 0;
	errno = number;
	return fail_errno(error, arguments[0], "run");
}

static bool reap(pid_t child, int options, int *status)
{
	int raw = 0;
	pid_t ended;

	do
		ended = waitpid(child, &raw, options);
	while (ended < 0 && errno == EINTR);
	*status = ended < 0 ? 1 : WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
	return ended != 0;
}

int child_wait(pid_t child)
{
	int status;

	reap(child, 0, &status);
	return status;
}

bool child_has_ended(pid_t child, int *status)
{
	return reap(child, WNOHANG, status);
}

/* Runs in the witness. Closing `ready` says that our handlers are gone from it. */
static void await_death(int ready)
{
	/* Under another name, so that killall does not reach it too. */
	prctl(PR_SET_NAME, "(witness)");
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
	/* Under nohup we outlive a hangup, and so must the witness. */
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
		signal(SIGHUP, SIG_DFL);
	close(ready);
	for (;;)
		poll(NULL, 0, -1);
}

pid_t witness_start(void)
{
	int ready[2];
	char nothing;
	pid_t witness;

	if (!open_pipe(ready))
		return 0;
	witness = fork();
	if (witness == 0)
		await_death(ready[1]);
	close(ready[1]);
	read_some(ready[0], &nothing, sizeof nothing);
	close(ready[0]);
	return witness < 0 ? 0 : witness;
}

/* Linux gives the first fatal signal as the cause, even if the witness has not run since. */
bool witness_dismiss(pid_t *witness)
{
	bool was_signalled =
		*witness && kill(*witness, SIGKILL) == 0 && child_wait(*witness) != 128 + SIGKILL;

	*witness = 0;
	return was_signalled;
}
