/*
 * The first process of a guest that has no shell. It takes the lines of /steps in turn:
 *
 *   insmod FILE       loads a module
 *   load              sends packets over the loopback device from then on
 *   NAME PROGRAM ...  runs it, and prints its output between marks, with what it used
 */
#include <fcntl.h>
#include <net/if.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define MOST_WORDS 16
#define DISCARD_PORT 9

static void load_module(const char *path)
{
	static char image[1 << 20];
	int descriptor = open(path, O_RDONLY);
	ssize_t size = read(descriptor, image, sizeof image);

	if (size <= 0 || syscall(SYS_init_module, image, size, "") != 0)
		perror(path);
	close(descriptor);
}

static void send_packets(void)
{
	struct ifreq device = { .ifr_name = "lo", .ifr_flags = IFF_UP };
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_port = htons(DISCARD_PORT),
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int sender = socket(AF_INET, SOCK_DGRAM, 0);

	ioctl(sender, SIOCSIFFLAGS, &device);
	for (;;)
		sendto(sender, "x", 1, 0, (struct sockaddr *)&address, sizeof address);
}

static long milliseconds(struct timeval time)
{
	return (long)(time.tv_sec * 1000 + time.tv_usec / 1000);
}

static void run(const char *name, char **words)
{
	struct rusage used = { 0 };
	int status = -1;
	pid_t child;

	printf("@begin %s\n", name);
	fflush(stdout);
	child = fork();
	if (child == 0) {
		execv(words[0], words);
		_exit(127);
	}
	wait4(child, &status, 0, &used);
	printf("\n@end %s %d, %ld ms of CPU, %ld KiB\n", name,
	       WIFEXITED(status) ? WEXITSTATUS(status) : -1,
	       milliseconds(used.ru_utime) + milliseconds(used.ru_stime), used.ru_maxrss);
}

static void take_step(char *line)
{
	char *words[MOST_WORDS + 1] = { NULL };

	for (int i = 0; i < MOST_WORDS; i++)
		words[i] = strtok(i ? NULL : line, " \n");
	if (words[1] && strcmp(words[0], "insmod") == 0)
		load_module(words[1]);
	else if (words[1])
		run(words[0], words + 1);
	else if (fork() == 0)
		send_packets();
}

int main(void)
{
	FILE *steps = fopen("/steps", "r");
	char line[256];

	mount("proc", "/proc", "proc", 0, NULL);
	mount("sysfs", "/sys", "sysfs", 0, NULL);
	while (steps && fgets(line, sizeof line, steps))
		take_step(line);
	puts("@finished");
	fflush(stdout);
	tcdrain(STDOUT_FILENO);
	return reboot(RB_AUTOBOOT);
}
