/*
 * The first process of an old kernel, where BusyBox will not start. It runs kticks through
 * its commands and prints each one's output between marks. As "init load" it is the load.
 */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define MEMORY_LIMIT (4 << 20)
#define MOST_WORDS 12

static int spend_time_in_kernel(void)
{
	static char bytes[65536];
	int descriptor = open("/bin/kticks", O_RDONLY);

	for (time_t end = time(NULL) + 2; time(NULL) < end;)
		if (pread(descriptor, bytes, sizeof bytes, 0) < 0)
			return 1;
	return 0;
}

static pid_t start(const char *command)
{
	struct rlimit limit = { MEMORY_LIMIT, MEMORY_LIMIT };
	char line[128], *words[MOST_WORDS + 1] = { NULL };
	pid_t child;

	fflush(stdout);
	child = fork();
	if (child != 0)
		return child;
	snprintf(line, sizeof line, "%s", command);
	for (int i = 0; i < MOST_WORDS; i++)
		words[i] = strtok(i ? NULL : line, " ");
	setrlimit(RLIMIT_AS, &limit);
	execv(words[0], words);
	_exit(127);
}

static void step(const char *name, const char *command, int under_load)
{
	pid_t load = under_load ? start("/init load") : 0;
	int status = -1;

	printf("@begin %s\n", name);
	waitpid(start(command), &status, 0);
	printf("\n@end %s %d\n", name, WIFEXITED(status) ? WEXITSTATUS(status) : -1);
	if (load)
		waitpid(load, NULL, 0);
}

int main(int count, char **arguments)
{
	if (count > 1 && strcmp(arguments[1], "load") == 0)
		return spend_time_in_kernel();
	puts("@started");
	step("unmounted", "/bin/kticks", 0);
	mount("proc", "/proc", "proc", 0, NULL);
	step("check", "/bin/kticks check", 0);
	step("report", "/bin/kticks -f tsv", 0);
	step("window", "/bin/kticks -d 1 -f tsv", 1);
	step("save-old", "/bin/kticks save -o /old", 0);
	step("command", "/bin/kticks -f tsv -- /init load", 0);
	step("save", "/bin/kticks save -o /new", 0);
	step("delta", "/bin/kticks delta /old /new -f tsv", 0);
	step("snapshot", "/bin/kticks save -o - /old /new", 0);
	step("watch", "/bin/kticks watch -i 0.4 -c 2 -f tsv", 1);
	step("log", "/bin/kticks log /journal -i 0.3 -c 3 --keep 2", 1);
	step("timeline", "/bin/kticks /journal --timeline -f tsv", 0);
	step("modules", "/bin/kticks modules -f tsv", 0);
	step("compare", "/bin/kticks compare /old /journal -n 3", 0);
	step("triage", "/bin/kticks triage -d 1", 1);
	step("sampler", "/bin/kticks --source sampler -d 1 -f tsv", 1);
	step("readprofile", "/bin/kticks readprofile", 0);
	step("reset", "/bin/kticks reset", 0);
	step("after-reset", "/bin/kticks -f tsv", 0);
	puts("@finished");
	fflush(stdout);
	tcdrain(STDOUT_FILENO);
	return reboot(RB_AUTOBOOT);
}
